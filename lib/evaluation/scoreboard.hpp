#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/file.hpp"
#include "io/tsv.hpp"
#include "stats/intervals.hpp"

namespace plypipe::evaluation {

// In the order of the table.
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

// In the order of the table too. Models are numbered from 0, and a Difference is `model` minus `other`.
struct Predictor {
  enum Kind : std::uint8_t { Model, Difference, Opponent, Constant, Material, Random };

  Kind kind = Model;
  std::uint8_t model = 0, other = 0;

  auto operator<=>(const Predictor&) const = default;
};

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

// Observations for a median. All but the latest wait on disk.
class ObservationSpool {
 public:
  void add(Observation observation);
  void visit(const std::function<void(Observation)>& take) const;
  Estimate median() const {
    return clustered_median([this](const auto& take) { visit(take); });
  }

 private:
  static constexpr std::size_t kBlock = 4096;

  NamelessFile file_;
  std::vector<Observation> latest_;
};

// Sums scores up into the table of predstats(1).
class Scoreboard {
 public:
  explicit Scoreboard(std::vector<std::string> model_names) : model_names_(std::move(model_names)) {}

  // Where two models share a metric that is a plain mean, their Difference is kept too.
  void add(const Slice& slice, Cluster game, const std::vector<MetricSample>& scores);

  // Forgets a model's metric, with the differences that it was part of.
  void drop(Metric metric, std::size_t model);

  bool empty() const { return tallies_.empty(); }
  std::string table() const;  // Leaves out the metrics that only baselines have.

 private:
  struct Tally {
    ClusteredMean mean;
    ObservationSpool observations;  // Kept for a median only.
  };

  std::string name_of(Predictor predictor) const;

  std::vector<std::string> model_names_;
  std::map<Slice, std::map<std::pair<Metric, Predictor>, Tally>> tallies_;
};

enum class PredictionKind { Ratings, Values, Moves, Puzzles };

// Judges by the header. Throws an Error that names the missing column or tool.
PredictionKind prediction_kind(const TsvReader& table);

// Adds the scores of the table's current row, as those of `predictor`; for the first model, those of the
// baselines too. Returns false, and adds nothing, if the row lacks the truth or the prediction.
// A puzzle is Solved with the product of what its rows score for that metric.
bool score_row(PredictionKind kind, const TsvReader& table, Predictor predictor,
               std::vector<MetricSample>& scores);

void score_rating(double actual, double predicted, Predictor predictor, std::vector<MetricSample>& scores);

// Unknown if the field is empty or the table has no such column.
std::optional<double> known_number(const TsvReader& table, std::string_view name);
// A whole number may be written 3.0, as pandas does in a column with gaps.
std::optional<int> known_whole(const TsvReader& table, std::string_view name, int least, int most);

}  // namespace plypipe::evaluation
