#include <fmt/format.h>

#include <algorithm>

#include "games/game.hpp"
#include "io/display.hpp"
#include "report/figures.hpp"

namespace plypipe::report {
namespace {

constexpr std::size_t kMostPlayers = 10, kMostTimeControls = 12;

Panel lengths(const census::GameStats& stats) {
  const census::StatRows bins = stats.of(census::Table::Lengths);
  if (bins.empty()) return {.sentence = "The table of lengths is missing."};
  const int median = quantile_bin(bins, 0.5);
  Panel panel{.sentence =
                  fmt::format("A game lasts {:.1f} plies on average, and the median is {}.",
                              stats.total(census::Games).mean_plies,
                              median == census::kLongestLength
                                  ? fmt::format("{} or more", median)
                                  : fmt::format("in {}-{}", median, median + census::kLengthStep - 1))};
  panel.add(columns(fmt::format("games, in bins of {} plies", census::kLengthStep), between(bins, 0, 0.998),
                    census::kLengthStep));
  return panel;
}

Panel lengths_by_speed(const census::GameStats& stats) {
  const std::uint64_t timed = stats.total(census::Timed).count;
  const census::StatRows all = stats.of(census::Table::Lengths);
  census::StatRows speeds = stats.of(census::Table::Speeds);
  std::erase_if(speeds, [&](const census::StatRow& speed) {
    return speed.item == "unknown" || speed.count < enough_of(timed);
  });
  if (speeds.empty() || all.empty()) return {.sentence = "These games have no time controls."};

  Panel panel;
  const int longest = std::min(quantile_bin(all, 0.998), census::kLongestLength);
  for (const census::StatRow& speed : speeds) {
    Series series{speed.item, Mark::LinePoints};
    for (int low = 0; low <= longest; low += census::kLengthStep)
      series.points.push_back({low + census::kLengthStep / 2.0, 0});
    for (const census::StatRow& bin : stats.of(census::Table::Lengths, speed.item))
      if (const std::size_t at = bin.number() / census::kLengthStep; at < series.points.size())
        series.points[at].y = 100 * bin.share;
    panel.add(std::move(series));
    panel.sentence +=
        fmt::format("{} {:.1f} in {} ({})", panel.sentence.empty() ? "The mean length in plies is" : ",",
                    speed.mean_plies, speed.item, counted(speed.count, "game"));
  }
  panel.sentence += '.';
  return panel;
}

// As players say it: minutes, and seconds of increment.
std::string spoken(const std::string& time_control) {
  const auto period = first_period(time_control);
  const bool plain = period && time_control.find_first_of("/:") == std::string::npos;
  return plain ? fmt::format("{:.3g}+{:.3g}", period->base / 60, period->increment) : time_control;
}

Panel lengths_by_time_control(const census::GameStats& stats) {
  census::StatRows rows = stats.of(census::Table::TimeControls);
  const std::uint64_t enough = enough_of(stats.total(census::Timed).count);
  std::erase_if(rows, [&](auto& row) { return row.count < enough || !first_period(row.item); });
  if (rows.empty()) return {.sentence = "These games have no time controls."};
  rows.resize(std::min(rows.size(), kMostTimeControls));
  std::ranges::stable_sort(rows, {}, [](const census::StatRow& row) {
    const Period period = first_period(row.item).value_or(Period{});
    return period.base + 40 * period.increment;
  });

  Panel panel;
  Series means{"mean length", Mark::Estimates};
  for (const census::StatRow& row : rows) {
    means.points.push_back({row.mean_plies, 1.0 * panel.rows.size()});
    panel.rows.push_back({spoken(row.item), counted(row.count, "game")});
  }
  panel.add(std::move(means));
  panel.sentence =
      fmt::format("A game lasts {:.1f} plies on average at {}", rows[0].mean_plies, spoken(rows[0].item));
  panel.sentence += rows.size() == 1 ? "."
                                     : fmt::format(", the fastest of these, and {:.1f} at {}, the slowest.",
                                                   rows.back().mean_plies, spoken(rows.back().item));
  return panel;
}

Panel endings(const census::GameStats& stats) {
  census::StatRows rows = stats.of(census::Table::Endings);
  if (rows.empty()) return {.sentence = "The table of endings is missing."};
  std::stable_sort(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.count > b.count; });
  Panel panel = result_bars(rows, Viewpoint::White, [](auto& row) { return counted(row.count, "game"); });
  panel.sentence = fmt::format("The commonest ending is {} ({})", rows[0].item, percent(rows[0].share));
  panel.sentence +=
      rows.size() > 1 ? fmt::format(", then {} ({}).", rows[1].item, percent(rows[1].share)) : ".";
  return panel;
}

Panel years(const census::GameStats& stats) {
  const census::StatRows rows = stats.of(census::Table::Years);
  if (rows.empty()) return {.sentence = "These games have no dates."};
  const census::StatRow& most = commonest(rows);
  Panel panel{.sentence = rows.size() == 1 ? fmt::format("Every dated game is from {}.", most.item)
                                           : fmt::format("The games run from {} to {}; {} has the most, {}.",
                                                         rows.front().item, rows.back().item, most.item,
                                                         with_commas(most.count))};
  if (const std::uint64_t undated = stats.lacking(census::Dated); undated > 0)
    panel.sentence += fmt::format(" The date is missing in {}.", counted(undated, "game"));
  panel.add(columns("games of the year", between(rows, 0.005, 1), 1));
  return panel;
}

Panel players(const census::GameStats& stats) {
  census::StatRows rows = stats.of(census::Table::Players);
  if (rows.empty()) return {.sentence = "These games name no players."};
  rows.resize(std::min(rows.size(), kMostPlayers));
  // Bars of their shares would be slivers beside a dataset of one player's games.
  census::StatRows whole_bars = rows;
  for (census::StatRow& row : whole_bars) row.share = 1;
  Panel panel =
      result_bars(whole_bars, Viewpoint::Player, [](auto& row) { return counted(row.count, "game"); });
  const census::StatRow& first = rows.front();
  panel.sentence = fmt::format("{} plays most often, in {} ({})", first.item, counted(first.count, "game"),
                               percent(first.share));
  panel.sentence += first.finished() > 0 ? fmt::format(", and scores {}.", percent(first.score())) : ".";
  if (first.missed > 0) panel.sentence += ' ' + approximation_note(rows);
  return panel;
}

}  // namespace

std::vector<Figure> game_figures(Datasets datasets) {
  const Axis plies{"length (plies, or half-moves)", 0}, share{"share of games (%)", 0};
  const std::string tail = "The longest 0.2% of the games may lie beyond the plot.";
  std::vector figures{
      with_panels({"lengths", "Game length", tail, plies, share}, datasets, lengths),
      with_panels({"lengths-by-speed", "Game length by speed", tail, plies, share}, datasets,
                  lengths_by_speed),
      with_panels({"endings", "How games end",
                   "A win that neither the board nor the tags explain counts as a resignation.", share},
                  datasets, endings),
      with_panels({"years",
                   "Games by year",
                   "The oldest 0.5% may lie beyond the plot. Each plot has its own height.",
                   {.label = "year", .least_step = 1},
                   {.label = "share of dated games (%)", .low = 0, .shared = false}},
                  datasets, years),
      with_panels({"players", "The most frequent players", "", {"share of the player's games (%)", 0, 100}},
                  datasets, players)};
  if (std::ranges::any_of(
          datasets, [](auto& dataset) { return !dataset.stats->of(census::Table::TimeControls).empty(); }))
    figures.insert(figures.begin() + 2,
                   with_panels({"lengths-by-time-control", "Game length by time control",
                                "The commonest time controls, as minutes plus seconds of increment.", plies},
                               datasets, lengths_by_time_control));
  return figures;
}

}  // namespace plypipe::report
