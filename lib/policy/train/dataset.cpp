#include "policy/train/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "chess/notation.hpp"
#include "io/encoding.hpp"

namespace plypipe::policy {
namespace {

// A record is two of these, the start's FEN unless it is the standard one, a line feed, and the moves. With
// shares, a tab takes the line feed's place, and each move is followed by its position's PackedShares.
struct PackedSide {
  std::uint64_t name;
  std::int16_t rating, year;  // 0 if unknown.
  std::uint16_t speed, learned;
};
static_assert(std::has_unique_object_representations_v<PackedSide>, "padding would change the data's hash");

struct PackedShare {
  Move move;  // No move ends the list.
  std::uint16_t share;
};
constexpr float kWholeShare = 65535;

std::int16_t packed(std::optional<int> value, Range range) {
  return static_cast<std::int16_t>(value ? std::clamp(*value, range.least, range.most) : 0);
}

std::optional<int> unpacked(std::int16_t value) {
  return value != 0 ? std::optional<int>(value) : std::nullopt;
}

constexpr std::size_t kMostPlayersLearned = 512;

class NameCounts {
 public:
  void add(const std::string& name) {
    if (!name.empty()) ++counts_[name];
  }

  std::vector<std::string> commonest(std::size_t fewest_games, std::size_t most) const {
    std::vector<std::pair<std::size_t, std::string>> ranked;
    for (const auto& [name, games] : counts_)
      if (games >= fewest_games) ranked.emplace_back(~games, name);
    std::sort(ranked.begin(), ranked.end());
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i) names.push_back(ranked[i].second);
    return names;
  }

 private:
  std::unordered_map<std::string, std::size_t> counts_;
};

class Median {
 public:
  void add(std::optional<int> value) {
    if (value) ++counts_[*value];
    ++(value ? known_ : unknown_);
  }

  std::optional<int> value() const {
    std::size_t below = 0;
    if (known_ > unknown_)
      for (const auto& [value, count] : counts_) {
        below += count;
        if (2 * below >= known_) return value;
      }
    return std::nullopt;
  }

 private:
  std::map<int, std::size_t> counts_;
  std::size_t known_ = 0, unknown_ = 0;
};

struct DatedExample {
  std::string when;  // Sorts by time; an unknown month or day comes first.
  std::uint64_t play;
  std::string record;
};

std::string moment_of(const Game& game) {
  std::string when = game.date + ' ';
  std::replace(when.begin(), when.end(), '?', '0');
  return when.append(game.tag("UTCTime").empty() ? game.tag("EndTime") : game.tag("UTCTime"));
}

void hold_out_latest(std::vector<DatedExample>& examples, double test_share, train::TrainingData& data) {
  std::stable_sort(examples.begin(), examples.end(),
                   [](const auto& a, const auto& b) { return a.when < b.when; });
  const auto held = static_cast<std::size_t>(std::lround(test_share * static_cast<double>(examples.size())));
  std::unordered_set<std::uint64_t> held_plays;
  for (const DatedExample& example : std::span(examples).last(held))
    if (held_plays.insert(example.play).second) data.test().add(example.record);
  for (const DatedExample& example : examples)
    if (!held_plays.contains(example.play)) data.train().add(example.record);
}

Example example_of(const Game& game, std::uint64_t number) {
  try {
    return Example::of(game);
  } catch (const Error& error) {
    throw Error("game " + std::to_string(number), error.what());
  }
}

[[noreturn]] void throw_no_games(const std::string& name, const NameCounts& similar, const NameCounts& all) {
  std::vector<std::string> names = similar.commonest(1, 5);
  std::string cause = "no game has a player " + excerpt(name);
  if (names.empty()) names = all.commonest(1, 3);
  for (const std::string& other : names)
    cause += (&other == names.data() ? "; there is " : ", ") + excerpt(other);
  throw Error(cause);
}

}  // namespace

std::uint64_t name_key(std::string_view name) { return hash_bytes(fold_case(name)); }

Example Example::of(const Game& game) {
  const auto side = [&game](Color color) {
    return Side{.conditions = conditions_of(game, color), .name = name_key(game.player(color))};
  };
  return {game.start, game.moves, {side(White), side(Black)}, move_shares_of(game)};
}

std::string Example::encode() const {
  std::string record;
  for (const auto& [learned, conditions, name] : sides)
    record += bytes_of(PackedSide{name, packed(conditions.rating, kRatings), packed(conditions.year, kYears),
                                  static_cast<std::uint16_t>(conditions.speed), learned});
  if (!start.is_standard_start()) record += to_fen(start);
  record += shares.empty() ? '\n' : '\t';
  if (shares.empty()) return record.append(bytes_of_all(std::span(moves)));
  for (std::size_t ply = 0; ply < moves.size(); ++ply) {
    record += bytes_of(moves[ply]);
    for (const auto& [move, share] : shares[ply])
      record += bytes_of(PackedShare{move, static_cast<std::uint16_t>(std::lround(share * kWholeShare))});
    record += bytes_of(PackedShare{});
  }
  return record;
}

Example Example::decode(std::string_view record) {
  Example example;
  for (Side& side : example.sides) {
    const auto stored = load<PackedSide>(record.data());
    record.remove_prefix(sizeof stored);
    side = {stored.learned != 0,
            {unpacked(stored.rating), unpacked(stored.year), static_cast<Speed>(stored.speed)},
            stored.name};
  }
  const std::size_t fen_size = record.find_first_of("\n\t");
  if (fen_size > 0) example.start = parse_fen(record.substr(0, fen_size));
  auto take = [&, at = fen_size + 1]<class T>(T& into) mutable {
    if (at == record.size()) return false;
    into = load<T>(&record[std::exchange(at, at + sizeof(T))]);
    return true;
  };
  for (Move move{}; take(move);) {
    example.moves.push_back(move);
    if (record[fen_size] == '\n') continue;
    MoveShares& shares = example.shares.emplace_back();
    for (PackedShare entry{}; take(entry) && entry.move;)
      shares.push_back({entry.move, entry.share / kWholeShare});
  }
  return example;
}

std::vector<std::string> read_all_games(const InputOptions& input, std::size_t fewest_games,
                                        train::TrainingData& data, const Log& log) {
  NameCounts names;
  struct Encoded {
    std::uint64_t play;
    std::string record;  // Empty for a game without moves.
    std::array<std::string, 2> players;
  };
  const auto encode = [](const Game& game, Encoded& encoded, Job job) {
    encoded = {hash_of_play(game),
               game.moves.empty() ? "" : example_of(game, job.number).encode(),
               {game.white, game.black}};
  };
  const auto keep = [&](const Encoded& encoded) {
    if (encoded.record.empty()) return true;
    data.add(encoded.play, encoded.record);
    for (const std::string& name : encoded.players) names.add(name);
    return true;
  };
  map_games<Encoded>(input, {{.annotations = false}}, {encode, keep}, log);
  return names.commonest(fewest_games, kMostPlayersLearned);
}

std::string read_player_games(const InputOptions& input, const std::vector<std::string>& names,
                              double test_share, train::TrainingData& data, const Log& log) {
  constexpr std::size_t kGamesForHints = 10'000;
  std::unordered_set<std::uint64_t> keys;
  for (const std::string& name : names) keys.insert(name_key(name));
  std::string spelling = names.front();
  std::vector<DatedExample> examples;
  NameCounts similar, early;
  std::size_t games = 0;
  GameReader reader(input, {.annotations = false}, log);
  while (const auto game = reader.next()) {
    Example example = example_of(*game, games + 1);
    for (const Color color : {White, Black}) {
      const std::string& name = game->player(color);
      example.sides[color].learned = keys.contains(example.sides[color].name);
      if (!examples.empty()) continue;
      if (example.sides[color].name == name_key(spelling)) spelling = name;
      if (contains_ignoring_case(name, names.front())) similar.add(name);
      if (games < kGamesForHints) early.add(name);
    }
    ++games;
    if ((example.sides[White].learned || example.sides[Black].learned) && !game->moves.empty())
      examples.push_back({moment_of(*game), hash_of_play(*game), example.encode()});
  }
  if (examples.empty()) throw_no_games(names.front(), similar, early);
  hold_out_latest(examples, test_share, data);
  return spelling;
}

Conditions usual_conditions(train::Spool& examples) {
  Median rating, year;
  std::array<std::size_t, kSpeedNames.size()> speeds{};
  examples.flush();
  examples.each_record([&](std::string_view record) {
    for (const Example::Side& side : Example::decode(record).sides) {
      if (!side.learned) continue;
      rating.add(side.conditions.rating);
      year.add(side.conditions.year);
      ++speeds[static_cast<std::size_t>(side.conditions.speed)];
    }
  });
  return {rating.value(), year.value(),
          static_cast<Speed>(std::max_element(speeds.begin(), speeds.end()) - speeds.begin())};
}

}  // namespace plypipe::policy
