#include "policy/syllabus.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "policy/lesson.hpp"

namespace plypipe::policy {
namespace {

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

struct DatedLesson {
  std::string when;  // Sorts by time; an unknown month or day comes first.
  std::uint64_t play;
  std::string record;
};

std::string moment_of(const Game& game) {
  std::string when = game.date + ' ';
  std::replace(when.begin(), when.end(), '?', '0');
  return when.append(game.tag("UTCTime").empty() ? game.tag("EndTime") : game.tag("UTCTime"));
}

void hold_out_latest(std::vector<DatedLesson>& lessons, double test_share, TrainingData& data) {
  std::stable_sort(lessons.begin(), lessons.end(),
                   [](const auto& a, const auto& b) { return a.when < b.when; });
  const auto held = static_cast<std::size_t>(std::lround(test_share * static_cast<double>(lessons.size())));
  std::unordered_set<std::uint64_t> held_plays;
  for (const DatedLesson& lesson : std::span(lessons).last(held))
    if (held_plays.insert(lesson.play).second) data.test().add(lesson.record);
  for (const DatedLesson& lesson : lessons)
    if (!held_plays.contains(lesson.play)) data.train().add(lesson.record);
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

std::vector<std::string> read_all_games(const GameInput& input, std::size_t fewest_games, TrainingData& data,
                                        const Log& log) {
  NameCounts names;
  GameReader reader(input, {.tags = false, .annotations = false}, log);
  while (const auto game = reader.next()) {
    if (game->moves.empty()) continue;
    data.add(hash_of_play(*game), Lesson::of(*game).encode());
    for (const Color side : {White, Black}) names.add(game->player(side));
  }
  return names.commonest(fewest_games, kMostPlayersLearned);
}

std::string read_player_games(const GameInput& input, const std::vector<std::string>& names,
                              double test_share, TrainingData& data, const Log& log) {
  constexpr std::size_t kGamesForHints = 10'000;
  std::unordered_set<std::uint64_t> keys;
  for (const std::string& name : names) keys.insert(name_key(name));
  std::string spelling = names.front();
  std::vector<DatedLesson> lessons;
  NameCounts similar, early;
  std::size_t games = 0;
  GameReader reader(input, {.annotations = false}, log);
  while (const auto game = reader.next()) {
    Lesson lesson = Lesson::of(*game);
    for (const Color color : {White, Black}) {
      const std::string& name = game->player(color);
      lesson.sides[color].learned = keys.contains(lesson.sides[color].name);
      if (!lessons.empty()) continue;
      if (lesson.sides[color].name == name_key(spelling)) spelling = name;
      if (contains_ignoring_case(name, names.front())) similar.add(name);
      if (games < kGamesForHints) early.add(name);
    }
    ++games;
    if ((lesson.sides[White].learned || lesson.sides[Black].learned) && !game->moves.empty())
      lessons.push_back({moment_of(*game), hash_of_play(*game), lesson.encode()});
  }
  if (lessons.empty()) throw_no_games(names.front(), similar, early);
  hold_out_latest(lessons, test_share, data);
  return spelling;
}

Conditions usual_conditions(Spool& lessons) {
  Median rating, year;
  std::array<std::size_t, kSpeedNames.size()> speeds{};
  lessons.flush();
  lessons.each_record([&](std::string_view record) {
    for (const Lesson::Side& side : Lesson::decode(record).sides) {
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
