#include "policy/train/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/notation.hpp"

namespace plypipe::policy {
namespace {

// A record is two of these, perhaps a carriage return with a PackedConduct and the timings, the start's FEN
// unless it is the standard one, a line feed, and the moves. With shares, a tab takes the line feed's place,
// and each move is followed by its position's PackedShares.
struct PackedSide {
  std::uint64_t name;
  std::int16_t rating, year;  // 0 if unknown.
  std::uint16_t speed, learned;
};
static_assert(std::has_unique_object_representations_v<PackedSide>, "padding would change the data's hash");

struct PackedConduct {
  std::uint32_t timings, last_decision;
};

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

class UsualConditions {
 public:
  void add(const Conditions& conditions) {
    rating_.add(conditions.rating);
    year_.add(conditions.year);
    ++speeds_[static_cast<std::size_t>(conditions.speed)];
  }

  Conditions value() const {
    return {rating_.value(), year_.value(),
            static_cast<Speed>(std::ranges::max_element(speeds_) - speeds_.begin())};
  }

 private:
  Median rating_, year_;
  std::array<std::size_t, kSpeedNames.size()> speeds_{};
};

void each_learned_side(train::Spool& examples, const std::function<void(const Conditions&)>& visit) {
  examples.flush();
  examples.each_record([&](std::string_view record) {
    for (const Example::Side& side : Example::decode(record).sides)
      if (side.learned) visit(side.conditions);
  });
}

// Whoever resigns just after their own move is not seen doing so.
std::optional<engine::Decision> last_decision_in(const Game& game) {
  const Ending ending = ending_of(game);
  if (ending == Ending::Agreement) return engine::Decision::AgreeDraw;
  const bool mover_lost = game.result == win_for(~game.final_position().mover());
  return ending == Ending::Resignation && mover_lost ? std::optional(engine::Decision::Resign) : std::nullopt;
}

Example::Timing timing_of(const Game& game, std::size_t index) {
  const Clocks clocks = clocks_before(game, index).value_or(Clocks{NAN, NAN, NAN});
  const auto spent = index < game.moves.size()                ? seconds_spent(game, index)
                     : ending_of(game) == Ending::TimeForfeit ? std::optional(clocks.own)
                                                              : std::nullopt;
  return {static_cast<float>(clocks.own), static_cast<float>(clocks.opponent),
          static_cast<float>(clocks.increment), static_cast<float>(spent.value_or(NAN))};
}

// No server allows a space or a comma in an account. A single word is taken for a person only if it is
// spelled as a surname is, and nothing about the game is as servers record it.
bool may_be_account(const Game& game, Color color) {
  const std::string_view name = game.player(color), site = game.tag("Site");
  if (name.empty() || name.find_first_of(" ,") != std::string_view::npos || !is_ascii(name)) return false;
  const bool like_surname = name.front() != to_lower(name.front()) &&
                            std::ranges::all_of(name.substr(1), [](char c) { return c >= 'a' && c <= 'z'; });
  const auto names_server = [site](std::string_view part) { return contains_ignoring_case(site, part); };
  return !like_surname || !game.id.empty() || !game.time_control.empty() || !game.clocks.empty() ||
         std::ranges::any_of(std::array{"://", ".com", ".org", "chess", "fics", "icc", "internet"},
                             names_server);
}

Example example_of(const Game& game, bool with_conduct, std::uint64_t number) {
  try {
    return Example::of(game, with_conduct);
  } catch (const Error& error) {
    throw Error("game " + std::to_string(number), error.what());
  }
}

}  // namespace

Example Example::of(const Game& game, bool with_conduct) {
  const auto side = [&game](Color color) {
    return Side{.conditions = conditions_of(game, color), .name = train::name_key(game.player(color))};
  };
  Example example{game.start, game.moves, {side(White), side(Black)}, move_shares_of(game)};
  if (!with_conduct) return example;
  example.last_decision = last_decision_in(game);
  for (std::size_t i = 0; !game.clocks.empty() && i <= game.moves.size(); ++i)
    example.timings.push_back(timing_of(game, i));
  return example;
}

std::string Example::encode() const {
  std::string record;
  for (const auto& [learned, conditions, name] : sides)
    record += bytes_of(PackedSide{name, packed(conditions.rating, kRatings), packed(conditions.year, kYears),
                                  static_cast<std::uint16_t>(conditions.speed), learned});
  if (last_decision || !timings.empty()) {
    record += '\r';
    record +=
        bytes_of(PackedConduct{static_cast<std::uint32_t>(timings.size()),
                               static_cast<std::uint32_t>(last_decision.value_or(engine::Decision::PlayOn))});
    record += bytes_of_all(std::span(timings));
  }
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
  if (record.front() == '\r') {
    const auto [timings, last_decision] = load<PackedConduct>(&record[1]);
    record.remove_prefix(1 + sizeof(PackedConduct));
    if (last_decision != 0) example.last_decision = static_cast<engine::Decision>(last_decision);
    for (; example.timings.size() < timings; record.remove_prefix(sizeof(Timing)))
      example.timings.push_back(load<Timing>(record.data()));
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

Regulars read_all_games(const InputOptions& input, bool with_conduct, std::size_t fewest_games,
                        train::TrainingData& data, const Log& log) {
  train::NameCounts people, everyone;
  struct Encoded {
    std::uint64_t play;
    std::string record;  // Empty for a game without moves.
    std::string fault;
    std::array<std::string, 2> players;
    std::array<bool, 2> accounts;
  };
  const auto encode = [with_conduct](const Game& game, Encoded& encoded, Job) {
    encoded = {.play = hash_of_play(game),
               .players = {game.white, game.black},
               .accounts = {may_be_account(game, White), may_be_account(game, Black)}};
    try {
      if (!game.moves.empty()) encoded.record = Example::of(game, with_conduct).encode();
    } catch (const Error& error) {
      encoded.fault = error.what();
    }
  };
  std::uint64_t number = 0;
  const auto keep = [&](const Encoded& encoded) {
    ++number;
    if (!encoded.fault.empty()) throw Error("game " + std::to_string(number), encoded.fault);
    if (encoded.record.empty()) return true;
    data.add(encoded.play, encoded.record);
    for (const Color color : {White, Black}) {
      everyone.add(encoded.players[color]);
      if (!encoded.accounts[color]) people.add(encoded.players[color]);
    }
    return true;
  };
  map_games<Encoded>(input, {{.shares = true}}, {encode, keep}, log);
  return {people.commonest(fewest_games, kMostPlayersLearned),
          everyone.commonest(fewest_games, kMostPlayersLearned)};
}

std::string read_player_games(const InputOptions& input, bool with_conduct,
                              const std::vector<std::string>& names, const train::HoldOut& hold_out,
                              const Log& log) {
  const auto encode = [with_conduct](const Game& game, std::uint64_t number, train::LearnedSides learned) {
    Example example = example_of(game, with_conduct, number);
    for (const Color color : {White, Black}) example.sides[color].learned = learned[color];
    return example.encode();
  };
  return train::read_player_games(input, names, encode, hold_out, log);
}

void add_openings(std::initializer_list<train::Spool*> parts, Repertoire& repertoire) {
  std::multimap<std::optional<int>, Example> by_year;
  for (train::Spool* examples : parts) {
    examples->flush();
    examples->each_record([&](std::string_view record) {
      Example example = Example::decode(record);
      example.moves.resize(std::min(example.moves.size(), Repertoire::kPlies));
      by_year.emplace(example.sides[White].conditions.year,
                      Example{example.start, example.moves, example.sides});
    });
  }
  for (const auto& [year, example] : by_year) {
    Position position = example.start;
    for (const Move move : example.moves) {
      if (example.sides[position.mover()].learned) repertoire.add(position, move);
      position.play(move);
    }
  }
}

Conditions usual_conditions(train::Spool& examples) {
  UsualConditions usual;
  each_learned_side(examples, [&](const Conditions& conditions) { usual.add(conditions); });
  return usual.value();
}

Conditions latest_conditions(train::Spool& earlier, train::Spool& held_out) {
  std::vector<Conditions> all;
  const auto keep = [&all](const Conditions& conditions) { all.push_back(conditions); };
  const auto of_latest = [&all] {
    constexpr std::size_t kLatest = 50;
    UsualConditions usual;
    for (const Conditions& conditions : std::span(all).last(std::min(all.size(), kLatest)))
      usual.add(conditions);
    return usual.value();
  };
  each_learned_side(earlier, keep);
  const Speed speed = of_latest().speed;
  each_learned_side(held_out, keep);
  std::erase_if(all, [speed](const Conditions& conditions) { return conditions.speed != speed; });
  return of_latest();
}

}  // namespace plypipe::policy
