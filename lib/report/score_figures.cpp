// The tables of predstats.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/display.hpp"
#include "report/figures.hpp"

namespace plypipe::report {
namespace {

// A difference is no predictor, and is on another scale.
Scores select(const Scores& scores, std::string_view by, std::string_view metric) {
  Scores rows;
  for (const ScoreRow& row : scores)
    if (row.by == by && row.metric == metric && row.predictor != "difference" &&
        row.predictor.find(" minus ") == std::string::npos)
      rows.push_back(row);
  return rows;
}

const ScoreRow* find(const Scores& rows, std::string_view predictor) {
  const auto found =
      std::find_if(rows.begin(), rows.end(), [&](auto& row) { return row.predictor == predictor; });
  return found == rows.end() ? nullptr : &*found;
}

std::string described(const std::string& predictor) {
  if (predictor == "model" || predictor == "other")
    return predictor == "model" ? "the model" : "the other model";
  if (predictor == "opponent") return "the opponent's rating";
  if (predictor == "constant") return "the best constant";
  if (predictor == "material") return "counting material";
  return predictor == "random" ? "a random legal move" : predictor;
}

// "98.0 (96.0 to 100.0) for the model, 86.7 for the opponent's rating"
std::string listing(const Scores& rows, const std::function<std::string(double)>& shown) {
  std::string out;
  for (const ScoreRow& row : rows) {
    const auto [value, low, high] = row.estimate;
    out += fmt::format("{}{}", out.empty() ? "" : ", ", shown(value));
    if (row.predictor == "model" && !std::isnan(low))
      out += fmt::format(" ({} to {})", shown(low), shown(high));
    out += " for " + described(row.predictor);
  }
  return out;
}

std::string error_text(double error) { return fmt::format("{:.{}f}", error, std::abs(error) < 10 ? 3 : 1); }

Panel error_panel(const Scores& scores, std::string_view things) {
  const Scores errors = select(scores, "all", "mae"), medians = select(scores, "all", "median");
  if (errors.empty()) return {.sentence = "The table holds no errors."};
  Panel panel{.sentence = fmt::format("On {}, the mean error is {}.", counted(errors.front().n, things),
                                      listing(errors, error_text))};
  Series model{"model", Mark::Estimates}, baselines{"baseline", Mark::Estimates};
  for (const ScoreRow& row : errors) {
    const auto [value, low, high] = row.estimate;
    const bool is_model = row.predictor == "model" || row.predictor == "other";
    (is_model ? model : baselines).points.push_back({value, 1.0 * panel.rows.size(), low, high});
    const ScoreRow* median = find(medians, row.predictor);
    panel.rows.push_back(
        {described(row.predictor), median != nullptr ? "median " + error_text(median->estimate.value) : ""});
  }
  panel.add(std::move(model));
  panel.add(std::move(baselines));
  return panel;
}

Panel accuracy_panel(const Scores& scores, std::string_view metric, std::string_view things) {
  const Scores overall = select(scores, "all", metric), bands = select(scores, "rating", metric);
  Panel panel{.sentence = fmt::format("On {}, the share right is {}.", counted(overall.front().n, things),
                                      listing(overall, percent))};
  for (const ScoreRow& predictor : overall) {
    Series series{described(predictor.predictor), Mark::LinePoints};
    for (const ScoreRow& row : bands) {
      const auto [value, low, high] = row.estimate;
      const auto middle = middle_of_band(row.group);
      if (middle && row.predictor == predictor.predictor && row.n >= enough_of(predictor.n))
        series.points.push_back({*middle, 100 * value, 100 * low, 100 * high, row.group});
    }
    panel.add(std::move(series));
  }
  if (!panel.drawn()) panel.sentence += " There are no ratings to plot it by.";
  return panel;
}

Figure rating_errors(std::string name, std::string title) {
  return {std::move(name),
          std::move(title),
          std::string(kIntervalsNote),
          {"mean absolute error (Elo points)", 0}};
}

}  // namespace

std::vector<Figure> knn_figures(Datasets datasets) {
  if (std::none_of(datasets.begin(), datasets.end(),
                   [](auto& dataset) { return dataset.scores.has_value(); }))
    return {};
  Figure figure = rating_errors("knn", "Guessing a rating: KNN against baselines");
  for (const Tables& dataset : datasets) {
    Panel panel{.sentence = dataset.stats->of(census::Table::Ratings).empty()
                                ? "These games have no ratings."
                                : "There is no model: it needs more games with both ratings."};
    if (dataset.scores && !dataset.scores->empty()) panel = error_panel(*dataset.scores, "held-out rating");
    panel.name = dataset.name;
    figure.panels.push_back(std::move(panel));
  }
  return {std::move(figure)};
}

std::vector<Figure> score_figures(std::span<const Tables> results) {
  const std::string note(kIntervalsNote);
  Figure moves{"accuracy",
               "Predicting moves, by rating",
               note,
               {"rating of the mover (Elo points)", {}, {}, 100},
               {"first choice was played (%)", 0}};
  Figure puzzles{"puzzles",
                 "Puzzles solved, by rating",
                 note,
                 {"rating of the puzzle (points)", {}, {}, 100},
                 {"solved (%)", 0, 100}};
  Figure ratings = rating_errors("rating-errors", "Guessing a rating");
  Figure values{"value-errors",
                "Evaluating a position",
                note,
                {.label = "mean absolute error (the label's unit)", .low = 0, .shared = false}};
  for (const Tables& source : results) {
    if (!source.scores) continue;
    const Scores& scores = *source.scores;
    const auto has = [&](std::string_view metric) { return !select(scores, "all", metric).empty(); };
    const auto add = [&](Figure& figure, Panel panel) {
      panel.name = source.name;
      figure.panels.push_back(std::move(panel));
    };
    if (has("solved")) {
      add(puzzles, accuracy_panel(scores, "solved", "puzzle"));
    } else if (has("top1")) {
      add(moves, accuracy_panel(scores, "top1", "move"));
    } else if (has("within_100")) {
      add(ratings, error_panel(scores, "rating"));
    } else if (has("mae")) {
      add(values, error_panel(scores, "position"));
    }
  }
  return {moves, puzzles, ratings, values};
}

}  // namespace plypipe::report
