#include <fmt/format.h>

#include <cstdlib>

#include "io/display.hpp"
#include "report/figures.hpp"
#include "stats/elo.hpp"

namespace plypipe::report {
namespace {

Panel ratings(const census::GameStats& stats) {
  const census::StatRows bins = stats.of(census::Table::Ratings);
  if (bins.empty()) return {.sentence = "These games have no ratings."};
  const int median = quantile_bin(bins, 0.5);
  Panel panel{.sentence =
                  fmt::format("The median rating is in {}-{}, and at least nine in ten lie from {} to {}.",
                              median, median + census::kRatingStep - 1, quantile_bin(bins, 0.05),
                              quantile_bin(bins, 0.95) + census::kRatingStep - 1)};
  if (const std::uint64_t unrated = stats.lacking(census::Rated); unrated > 0)
    panel.sentence += fmt::format(" A rating is missing in {}.", counted(unrated, "game"));
  panel.add(columns(fmt::format("both players of each game, in bins of {}", census::kRatingStep),
                    between(bins, 0.0005, 0.9995), census::kRatingStep));
  return panel;
}

Panel colors(const census::GameStats& stats) {
  const census::StatRow all = stats.total(census::Games), rated = stats.total(census::Rated);
  if (all.finished() == 0) return {.sentence = "These games have no results."};
  census::StatRows sides = stats.of(census::Table::Colors);
  for (census::StatRow& side : sides) side.item = side.item == "white" ? "as White" : "as Black";
  Panel panel =
      result_bars(sides, Viewpoint::Player, [](auto& row) { return "scores " + percent(row.score()); });
  panel.sentence =
      fmt::format("White scores {} in {}, of which {} are drawn.", percent(all.score()),
                  counted(all.finished(), "finished game"), percent(1.0 * all.draws / all.finished()));
  if (rated.finished() == all.finished()) {
    panel.sentence += fmt::format(" Elo's formula expects {}.", percent(rated.expected));
  } else if (rated.finished() > 0) {
    panel.sentence +=
        fmt::format(" In the {} with both ratings White scores {}, where Elo's formula expects {}.",
                    with_commas(rated.finished()), percent(rated.score()), percent(rated.expected));
  }
  return panel;
}

std::string favourite_sentence(const census::GameStats& stats) {
  double points = 0, expected = 0;
  std::uint64_t games = 0;
  for (const std::string_view side : {"white", "black"}) {
    for (const census::StatRow& bin : stats.of(census::Table::Gaps, side)) {
      if (bin.number() <= 0 || bin.finished() == 0) continue;
      games += bin.finished();
      points += bin.score() * bin.finished();
      expected += bin.expected * bin.finished();
    }
  }
  if (games == 0)
    return fmt::format("No finished game has a rating gap of {} or more.", census::kGapStep / 2);
  return fmt::format(
      "Of {} with both ratings, {} had a gap of {} or more. In those the higher-rated player scores {}, "
      "where Elo's formula expects {}.",
      counted(stats.total(census::Rated).finished(), "finished game"), with_commas(games),
      census::kGapStep / 2, percent(points / games), percent(expected / games));
}

// Joins neighbouring bins until a point rests on enough games; what is left over joins the last point.
std::vector<Point> scores_by_gap(const census::StatRows& bins, double enough) {
  struct Sum {
    double games = 0, gaps = 0, points = 0;
  };
  double left = 0;
  for (const census::StatRow& bin : bins) left += bin.finished();
  std::vector<Sum> sums;
  for (const census::StatRow& bin : bins) {
    const double games = bin.finished();
    if (games == 0) continue;
    if (sums.empty() || (sums.back().games >= enough && left >= enough)) sums.emplace_back();
    sums.back().games += games;
    sums.back().gaps += games * bin.number();
    sums.back().points += games * bin.score();
    left -= games;
  }
  std::vector<Point> points;
  points.reserve(sums.size());
  for (const Sum& sum : sums) points.push_back({sum.gaps / sum.games, 100 * sum.points / sum.games});
  return points;
}

Panel gaps(const census::GameStats& stats) {
  const census::StatRow rated = stats.total(census::Rated);
  if (stats.of(census::Table::Ratings).empty()) return {.sentence = "These games have no ratings."};
  if (rated.finished() == 0) return {.sentence = "No game has both players' ratings and a result."};

  Panel panel{.sentence = favourite_sentence(stats)};
  int widest = 2 * census::kGapStep;
  for (const bool white : {true, false}) {
    Series series{white ? "as White" : "as Black", Mark::LinePoints, white ? Ink::Win : Ink::Loss};
    series.points = scores_by_gap(stats.of(census::Table::Gaps, white ? "white" : "black"),
                                  std::min(rated.finished() / 9.0, 300.0));
    for (const Point& point : series.points) widest = std::max(widest, std::abs(static_cast<int>(point.x)));
    panel.add(std::move(series));
  }
  Series formula{"Elo's formula", Mark::Dashes, Ink::Reference};
  for (int gap = -widest; gap <= widest; gap += census::kGapStep / 2)
    formula.points.push_back({1.0 * gap, 100 * score_of_elo(gap)});
  if (panel.drawn()) panel.add(std::move(formula));
  return panel;
}

}  // namespace

std::vector<Figure> rating_figures(Datasets datasets) {
  return {with_panels({.name = "ratings",
                       .title = "Ratings",
                       .note = "The most extreme 0.1% may lie beyond the plot.",
                       .x = {"rating (Elo points)"},
                       .y = {"share of ratings (%)", 0}},
                      datasets, ratings),
          with_panels({.name = "gaps",
                       .title = "Score by rating gap",
                       .note = "Gaps with few games are joined, and those over 1000 count as 1000.",
                       .x = {"lead over the opponent (Elo points)"},
                       .y = {"score (%)", 0, 100}},
                      datasets, gaps),
          with_panels({.name = "colors", .title = "Results by colour", .x = {"share of games (%)", 0, 100}},
                      datasets, colors)};
}

}  // namespace plypipe::report
