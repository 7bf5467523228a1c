#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/tsv.hpp"
#include "stats/intervals.hpp"

namespace plypipe::evaluation {

// Both lists are in the order of the table.
enum class Metric {
  RatingMae,
  RatingMedian,
  RatingRmse,
  Within50,
  Within100,
  Within200,
  Coverage,
  ValueMae,
  ValueRmse,
  Solved,
  Top1,
  Top3,
  LogLoss,
  LegalRate,
};
enum class Predictor { Model, Other, Difference, Opponent, Constant, Material, Random };

// What one prediction adds to a metric: an error (squared for an RMSE), or how likely it is to be right.
struct MetricSample {
  Metric metric;
  Predictor predictor;
  double value;
};

// A part of the predictions that is summed up on its own.
struct Slice {
  enum class By { All, Rating, Ply };

  By by = By::All;
  int least = 0;
  std::optional<int> most;

  auto operator<=>(const Slice&) const = default;
};

Slice rating_slice(int rating, int band_width);
Slice ply_slice(int ply);

// Sums scores up into the table of predstats(1).
class Scoreboard {
 public:
  // Where Model and Other share a metric that is a plain mean, their Difference is kept too.
  void add(const Slice& slice, Cluster game, const std::vector<MetricSample>& scores);

  // Forgets a predictor's metric, with the Difference that it was part of.
  void drop(Metric metric, Predictor predictor);

  bool empty() const { return tallies_.empty(); }
  std::string table() const;  // Leaves out the metrics that only baselines have.

 private:
  struct Tally {
    ClusteredMean mean;
    std::vector<Observation> observations;  // Kept for a median only.
  };

  std::map<Slice, std::map<std::pair<Metric, Predictor>, Tally>> tallies_;
};

// A table with spaces for its tabs, in columns, for a terminal.
std::string aligned(std::string_view table);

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
