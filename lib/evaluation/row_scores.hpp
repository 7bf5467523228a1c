#pragma once

#include <vector>

#include "evaluation/scoreboard.hpp"
#include "io/tsv.hpp"

namespace plypipe::evaluation {

enum class PredictionKind { Ratings, Values, Moves, Puzzles };

// Judges by the header. Throws an Error that names the missing tool.
PredictionKind prediction_kind(const TsvReader& table);

// Adds the scores of the table's current row, under the name `predictor`; for the Model, those of the
// baselines too. Returns false, and adds nothing, if the row lacks the truth or the prediction.
// A puzzle is Solved with the product of what its rows score for that metric.
bool score_row(PredictionKind kind, const TsvReader& table, Predictor predictor,
               std::vector<MetricSample>& scores);

void score_rating(double actual, double predicted, Predictor predictor, std::vector<MetricSample>& scores);

// Unknown if the field is empty or the table has no such column.
template <class T>
std::optional<T> known_number(const TsvReader& table, std::string_view name) {
  const auto column = table.find(name);
  return column ? table.number_if_known<T>(*column) : std::nullopt;
}

}  // namespace plypipe::evaluation
