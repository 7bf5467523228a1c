#include "train/player_games.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "io/encoding.hpp"

namespace plypipe::train {
namespace {

struct DatedExample {
  std::string when;  // Sorts by time; an unknown month or day comes first.
  std::uint64_t play;
  std::string record;
  Speed speed;
};

std::string moment_of(const Game& game) {
  std::string when = game.date + ' ';
  std::replace(when.begin(), when.end(), '?', '0');
  return when.append(game.tag("UTCTime").empty() ? game.tag("EndTime") : game.tag("UTCTime"));
}

void hold_out_latest(std::vector<DatedExample>& examples, const HoldOut& hold_out) {
  constexpr double kFewestToChooseBy = 10;
  const auto& [share, data, judges] = hold_out;
  std::stable_sort(examples.begin(), examples.end(),
                   [](const auto& a, const auto& b) { return a.when < b.when; });
  std::map<Speed, std::vector<const DatedExample*>> groups;
  for (const DatedExample& example : examples)
    groups[judges ? example.speed : Speed::Unknown].push_back(&example);
  std::unordered_set<std::uint64_t> held_plays;
  for (const auto& [speed, group] : groups)
    for (const DatedExample* example :
         std::span(group).last(std::lround(share * static_cast<double>(group.size()))))
      if (held_plays.insert(example->play).second)
        (judges ? data.judged() : data.test()).add(example->record);

  const bool chooses = judges && share * static_cast<double>(examples.size()) >= kFewestToChooseBy;
  for (const DatedExample& example : examples)
    if (!held_plays.contains(example.play))
      (chooses && data.holds_out(example.play) ? data.test() : data.train()).add(example.record);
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

std::vector<std::string> NameCounts::commonest(std::size_t fewest_games, std::size_t most) const {
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (const auto& [name, games] : counts_)
    if (games >= fewest_games) ranked.emplace_back(~games, name);
  std::sort(ranked.begin(), ranked.end());
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i) names.push_back(ranked[i].second);
  return names;
}

std::string read_player_games(const InputOptions& input, const std::vector<std::string>& names,
                              const EncodeGame& encode, const HoldOut& hold_out, const Log& log) {
  constexpr std::size_t kGamesForHints = 10'000;
  std::unordered_set<std::uint64_t> keys;
  for (const std::string& name : names) keys.insert(name_key(name));
  std::string spelling = names.front();
  std::vector<DatedExample> examples;
  NameCounts similar, early;
  std::size_t games = 0;
  GameReader reader(input, {.shares = true}, log);
  while (const auto game = reader.next()) {
    LearnedSides learned{};
    for (const Color color : {White, Black}) {
      const std::string& name = game->player(color);
      learned[color] = keys.contains(name_key(name));
      if (!examples.empty()) continue;
      if (name_key(name) == name_key(spelling)) spelling = name;
      if (contains_ignoring_case(name, names.front())) similar.add(name);
      if (games < kGamesForHints) early.add(name);
    }
    ++games;
    if (!(learned[White] || learned[Black]) || game->moves.empty()) continue;
    if (std::string record = encode(*game, games, learned); !record.empty())
      examples.push_back(
          {moment_of(*game), hash_of_play(*game), std::move(record), speed_of(game->time_control)});
  }
  if (examples.empty()) throw_no_games(names.front(), similar, early);
  hold_out_latest(examples, hold_out);
  return spelling;
}

}  // namespace plypipe::train
