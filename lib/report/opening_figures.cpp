#include <fmt/format.h>

#include <algorithm>

#include "io/display.hpp"
#include "report/figures.hpp"
#include "stats/elo.hpp"

namespace plypipe::report {
namespace {

constexpr std::size_t kMostBars = 8, kMostLines = 4;

// First moves and openings are shown in the same ways.
struct Subject {
  census::Table table;
  std::string name, title;
  census::Total total;
  std::string lacking, prefix;

  census::StatRows leaders(const census::GameStats& stats, std::size_t most) const {
    census::StatRows rows = stats.of(table);
    rows.resize(std::min(rows.size(), most));
    return rows;
  }
};

Panel overall(const Subject& subject, const census::GameStats& stats) {
  census::StatRows rows = subject.leaders(stats, kMostBars);
  if (rows.empty()) return {.sentence = subject.lacking};
  for (census::StatRow& row : rows) row.item.insert(0, subject.prefix);
  Panel panel = result_bars(rows, Viewpoint::White, [](const census::StatRow& row) {
    return row.finished() == 0 ? "" : "White scores " + percent(row.score());
  });
  const census::StatRow& first = rows.front();
  panel.sentence = fmt::format("The commonest is {}, with {} of {}.", first.item, percent(first.share),
                               counted(stats.total(subject.total).count, "game"));
  if (first.finished() > 0)
    panel.sentence += fmt::format(" White scores {} with it.", percent(first.score()));
  if (const std::string note = approximation_note(rows); !note.empty()) panel.sentence += ' ' + note;
  return panel;
}

struct Band {
  std::string name;
  double middle = 0;
  census::StatRows rows;

  census::StatRow row_of(const std::string& item) const {
    const auto found = std::find_if(rows.begin(), rows.end(), [&](auto& row) { return row.item == item; });
    return found == rows.end() ? census::StatRow{.share = 0} : *found;
  }
};

std::vector<Band> bands_with(std::uint64_t games, census::Table table, const census::GameStats& stats) {
  std::vector<Band> bands;
  for (const std::string& group : stats.groups(table)) {
    census::StatRows rows = stats.of(table, group);
    const auto middle = middle_of_band(group);
    const census::StatRow& most = commonest(rows);
    if (middle && most.count >= games * most.share) bands.push_back({group, *middle, std::move(rows)});
  }
  return bands;
}

Point score_point(const Band& band, const census::StatRow& row) {
  const EloEstimate elo = estimate_elo(std::array{row.losses, row.draws, row.wins});
  return {band.middle, 100 * row.score(), 100 * score_of_elo(elo.low), 100 * score_of_elo(elo.high),
          band.name};
}

enum class Measure { Share, Score };

Panel by_rating(const Subject& subject, Measure measure, const census::GameStats& stats) {
  const census::StatRows leaders = subject.leaders(stats, kMostLines);
  if (leaders.empty()) return {.sentence = subject.lacking};
  if (stats.of(census::Table::Ratings).empty()) return {.sentence = "These games have no ratings."};

  const std::uint64_t games = stats.total(subject.total).count;
  const std::uint64_t enough_to_score = std::clamp<std::uint64_t>(games / 100, 1, 200);
  const std::vector<Band> bands = bands_with(enough_of(games), subject.table, stats);
  Panel panel;
  for (const census::StatRow& leader : leaders) {
    Series series{subject.prefix + leader.item, Mark::LinePoints};
    for (const Band& band : bands) {
      const census::StatRow row = band.row_of(leader.item);
      if (measure == Measure::Share)
        series.points.push_back({.x = band.middle, .y = 100 * row.share, .label = band.name});
      if (measure == Measure::Score && row.finished() >= enough_to_score)
        series.points.push_back(score_point(band, row));
    }
    panel.add(std::move(series));
  }
  if (!panel.drawn()) return {.sentence = "Too few of these games fall in any one band of ratings."};

  const Series& first = panel.series.front();
  const auto at = [](const Point& point) {
    return fmt::format("{:.1f}% at ratings of {}", point.y, point.label);
  };
  panel.sentence =
      measure == Measure::Share ? first.name + " has a share of " : "With " + first.name + " White scores ";
  panel.sentence += at(first.points.front());
  if (first.points.size() > 1) panel.sentence += ", and " + at(first.points.back());
  panel.sentence += leaders.front().missed > 0 ? ". " + approximation_note(leaders) : ".";
  return panel;
}

}  // namespace

std::vector<Figure> opening_figures(Datasets datasets) {
  const std::array<Subject, 2> subjects{
      {{census::Table::FirstMoves, "first-moves", "First moves", census::FromStart,
        "None of these games has a move from the standard start.", "1. "},
       {census::Table::Openings, "openings", "Openings", census::WithOpening,
        "These games have no Opening or ECO tags.", ""}}};
  const Axis rating{.label = "mean rating of the players (Elo points)", .least_step = 100};
  std::vector<Figure> figures;
  for (const Subject& subject : subjects) {
    figures.push_back(
        with_panels({.name = subject.name, .title = subject.title, .x = {"share of games (%)", 0}}, datasets,
                    [&](auto& stats) { return overall(subject, stats); }));
    figures.push_back(with_panels({.name = subject.name + "-by-rating",
                                   .title = subject.title + " by rating",
                                   .x = rating,
                                   .y = {"share of games (%)", 0}},
                                  datasets,
                                  [&](auto& stats) { return by_rating(subject, Measure::Share, stats); }));
    figures.push_back(with_panels({.name = subject.name + "-scores",
                                   .title = subject.title + ": scores by rating",
                                   .note = std::string(kIntervalsNote),
                                   .x = rating,
                                   .y = {"White's score (%)", 40, 60}},
                                  datasets,
                                  [&](auto& stats) { return by_rating(subject, Measure::Score, stats); }));
  }
  return figures;
}

}  // namespace plypipe::report
