// Where a player loses more than their peers, in sentences and plots.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "io/display.hpp"
#include "report/figures.hpp"
#include "report/review.hpp"

namespace plypipe::report {
namespace {

// Some of the moves. Each game is a cluster, as its moves are not independent.
struct MoveGroup {
  std::string label, where;  // "Endgame" and "in the endgame"
  ClusteredMean loss, expected, excess;
  std::size_t games = 0, last_game = SIZE_MAX;

  void add(const ReviewedMove& move) {
    games += std::exchange(last_game, move.game) != move.game ? 1 : 0;
    loss.add(Cluster{move.game}, move.loss);
    expected.add(Cluster{move.game}, move.expected_loss);
    excess.add(Cluster{move.game}, move.loss - move.expected_loss);
  }

  // 1 if it loses more than the peers beyond chance, -1 if less, and else 0. Of so many groups that are all
  // like the peers, at most one time in twenty would any seem to differ.
  int differs(std::size_t among) const {
    constexpr std::size_t kFewestGames = 10;  // A few blunders make up most of a loss.
    constexpr double kLeeway = 0.1;           // The peers' loss is known no better than this.
    const Estimate mean = excess.mean();
    if (games < kFewestGames || !(mean.high > mean.value)) return 0;
    const auto freedom = static_cast<double>(games - 1);
    const double gap = std::abs(mean.value) - kLeeway * expected.mean().value;
    const double t = gap / (mean.high - mean.value) * student_quantile(freedom);
    if (student_share_below(-t, freedom) >= 0.025 / static_cast<double>(among)) return 0;
    return mean.value > 0 ? 1 : -1;
  }
};

struct Breakdown {
  std::string name, title, absent;
  std::vector<MoveGroup> groups;
};

// `label_of` gives a move's group, and moves of no listed group are passed over.
Breakdown filled(Breakdown breakdown, const Review& review,
                 const std::function<std::string(const ReviewedMove&)>& label_of) {
  for (const ReviewedMove& move : review.moves)
    if (const auto group = std::ranges::find(breakdown.groups, label_of(move), &MoveGroup::label);
        group != breakdown.groups.end())
      group->add(move);
  std::erase_if(breakdown.groups, [](const MoveGroup& group) { return group.games == 0; });
  return breakdown;
}

std::string opening_label(const ReviewedGame& game) {
  return game.opening.empty()
             ? ""
             : fmt::format("{} as {}", printable(game.opening, 28), game.side == White ? "White" : "Black");
}

std::vector<MoveGroup> commonest_openings(const Review& review) {
  constexpr std::size_t kMost = 8;
  std::map<std::string, std::size_t> counts;
  for (const ReviewedGame& game : review.games) ++counts[opening_label(game)];
  std::vector<MoveGroup> groups;
  for (const auto& [label, count] : counts)
    if (!label.empty() && count >= 3) groups.push_back({label, "in the " + label});
  std::ranges::stable_sort(groups, std::greater(),
                           [&counts](const MoveGroup& group) { return counts[group.label]; });
  groups.resize(std::min(groups.size(), kMost));
  return groups;
}

std::vector<Breakdown> breakdowns(const Review& review) {
  const auto time_left = [](const ReviewedMove& move) {
    return !move.clock         ? ""
           : *move.clock < 10  ? "under 10 s"
           : *move.clock < 30  ? "10 to 30 s"
           : *move.clock < 120 ? "30 s to 2 min"
                               : "over 2 min";
  };
  std::vector<MoveGroup> times;
  for (const std::string label : {"over 2 min", "30 s to 2 min", "10 to 30 s", "under 10 s"})
    times.push_back({label, "with " + label + " left"});
  return {filled({"loss-by-phase",
                  "By phase",
                  "The table has no phases.",
                  {{"opening", "in the opening"},
                   {"middlegame", "in the middlegame"},
                   {"endgame", "in the endgame"}}},
                 review, &ReviewedMove::phase),
          filled({"loss-by-opening", "By opening, over the whole game",
                  "No named opening comes in three games or more.", commonest_openings(review)},
                 review, [&](const ReviewedMove& move) { return opening_label(review.games[move.game]); }),
          filled({"loss-by-colour", "By colour", "", {{"White", "as White"}, {"Black", "as Black"}}}, review,
                 [&](const ReviewedMove& move) {
                   return review.games[move.game].side == White ? "White" : "Black";
                 }),
          filled({"loss-by-time", "By time left", "These games have no clocks.", times}, review, time_left)};
}

std::size_t count_groups(const std::vector<Breakdown>& all) {
  std::size_t count = 0;
  for (const Breakdown& breakdown : all) count += breakdown.groups.size();
  return count;
}

// The group that differs most from the peers in this direction, if any does beyond chance.
const MoveGroup* most_unlike(const Breakdown& breakdown, int direction, std::size_t among) {
  const MoveGroup* found = nullptr;
  for (const MoveGroup& group : breakdown.groups)
    if (group.differs(among) == direction &&
        (found == nullptr || direction * (group.excess.mean().value - found->excess.mean().value) > 0))
      found = &group;
  return found;
}

std::string subject_of(const Review& review) { return review.is_of_one_player() ? "you" : "the players"; }

std::string beside_peers(const Review& review, const MoveGroup& group) {
  return fmt::format(
      "{} lose {:.1f} points of winning chances per move, and peers {:.1f} in the same positions",
      subject_of(review), group.loss.mean().value, group.expected.mean().value);
}

std::string overall_finding(const Review& review) {
  MoveGroup whole;
  for (const ReviewedMove& move : review.moves) whole.add(move);
  const int differs = whole.differs(1);
  const auto scored = [&](double points) {
    return std::ranges::count(review.games, std::optional(points), &ReviewedGame::points);
  };
  return fmt::format("Over {} ({} won, {} drawn, {} lost), {}. {}",
                     counted(review.games.size(), review.is_of_one_player() ? "game" : "side"), scored(1),
                     scored(0.5), scored(0), beside_peers(review, whole),
                     differs > 0   ? "That is more than chance explains."
                     : differs < 0 ? "That is better than chance explains."
                                   : "The gap could be chance.");
}

std::string avoidable_finding(const Review& review) {
  std::uint64_t bad = 0, avoidable = 0;
  for (const ReviewedMove& move : review.moves) {
    if (move.judgment != "mistake" && move.judgment != "blunder") continue;
    ++bad;
    avoidable += move.chance_above > 0.5 ? 1 : 0;
  }
  if (bad == 0)
    return fmt::format("No mistake or blunder was found in {}.", counted(review.moves.size(), "move"));
  return fmt::format("Of {} in {}, most players rated 200 points higher would have avoided {}.",
                     counted(bad, "serious error"), counted(review.moves.size(), "move"),
                     with_commas(avoidable));
}

Panel loss_panel(const Review& review, const Breakdown& breakdown, std::size_t among) {
  if (breakdown.groups.empty()) return {.sentence = breakdown.absent};
  Panel panel;
  Series own{subject_of(review), Mark::Estimates}, peers{"peers", Mark::Estimates};
  for (const MoveGroup& group : breakdown.groups) {
    const Estimate loss = group.loss.mean();
    const auto row = static_cast<double>(panel.rows.size());
    own.points.push_back({loss.value, row, std::max(loss.low, 0.0), loss.high});
    peers.points.push_back({group.expected.mean().value, row + 1});
    panel.rows.push_back({group.label, fmt::format("{:.1f}", loss.value)});
    panel.rows.push_back({"  peers", fmt::format("{:.1f}", group.expected.mean().value)});
  }
  panel.add(own);
  panel.add(peers);
  for (const int direction : {1, -1})
    if (const MoveGroup* group = most_unlike(breakdown, direction, among))
      panel.sentence += fmt::format("The loss is {} the peers' {}. ",
                                    direction > 0 ? "furthest above" : "furthest below", group->where);
  if (panel.sentence.empty()) panel.sentence = "No gap to the peers is beyond chance.";
  return panel;
}

Panel accuracy_panel(const Review& review) {
  constexpr std::size_t kWindow = 20;
  Series games{"a game", Mark::Dots, Ink::Faint}, trend{"mean of 20 games", Mark::Line};
  double sum = 0, recent = 0;
  for (const ReviewedGame& game : review.games) {
    if (!game.accuracy) continue;
    const std::size_t number = games.points.size() + 1;
    games.points.push_back({static_cast<double>(number), *game.accuracy});
    games.points.back().label = game.date;
    sum += *game.accuracy;
    recent += *game.accuracy - (number > kWindow ? games.points[number - 1 - kWindow].y : 0);
    if (number >= kWindow) trend.points.push_back({static_cast<double>(number), recent / kWindow});
  }
  if (games.points.empty()) return {.sentence = "The table has no accuracies."};
  Panel panel{.sentence =
                  fmt::format("The mean accuracy is {:.1f}", sum / static_cast<double>(games.points.size()))};
  const std::string &first = games.points.front().label, &last = games.points.back().label;
  panel.sentence += first.empty() || first >= last
                        ? "."
                        : fmt::format(", from {} to {}.", printable(first), printable(last));
  if (trend.points.size() < 2) games.ink = Ink::Automatic;
  panel.add(games);
  panel.add(trend);
  return panel;
}

}  // namespace

std::vector<std::string> findings(const Review& review) {
  if (review.moves.empty()) return {"The review holds no move."};
  const std::vector<Breakdown> all = breakdowns(review);
  std::vector<const MoveGroup*> weak;
  for (const Breakdown& breakdown : all)
    if (const MoveGroup* group = most_unlike(breakdown, 1, count_groups(all))) weak.push_back(group);
  std::ranges::stable_sort(weak, std::greater(),
                           [](const MoveGroup* group) { return group->excess.mean().value; });

  std::vector<std::string> found{overall_finding(review)};
  for (const MoveGroup* group : weak)
    found.push_back(fmt::format("A weakness: {}, {} ({}).", group->where, beside_peers(review, *group),
                                counted(group->games, "game")));
  if (weak.empty())
    found.push_back(fmt::format(
        "No weakness stands out from chance among {} phases, openings, colours and amounts of time left.",
        count_groups(all)));
  found.push_back(avoidable_finding(review));
  found.resize(3);
  return found;
}

std::vector<Figure> review_figures(const Review& review) {
  if (review.moves.empty()) return {};
  const std::vector<Breakdown> all = breakdowns(review);
  std::vector<Figure> figures;
  figures.reserve(all.size() + 1);
  for (const Breakdown& breakdown : all)
    figures.push_back({breakdown.name,
                       breakdown.title,
                       std::string(kIntervalsNote),
                       {"winning chances lost per move", 0},
                       {},
                       {loss_panel(review, breakdown, count_groups(all))}});
  figures.push_back({"accuracy-over-time",
                     "Accuracy over time",
                     "Accuracy is Lichess's, from 0 to 100.",
                     {.label = "game", .least_step = 1},
                     {.label = "accuracy", .high = 100},
                     {accuracy_panel(review)}});
  return figures;
}

}  // namespace plypipe::report
