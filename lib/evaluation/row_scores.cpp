#include "evaluation/row_scores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace plypipe::evaluation {
namespace {

using MetricSamples = std::vector<MetricSample>;

template <class T>
std::optional<T> known_within(const TsvReader& table, std::string_view name, T least, T most) {
  const auto value = known_number<T>(table, name);
  if (value && (*value < least || *value > most))
    table.throw_bad_field(table.column(name), fmt::format("from {} to {}", least, most));
  return value;
}

void score_value(double actual, double predicted, Predictor predictor, MetricSamples& scores) {
  const double error = std::abs(predicted - actual);
  scores.insert(scores.end(),
                {{Metric::ValueMae, predictor, error}, {Metric::ValueRmse, predictor, error * error}});
}

bool score_number(PredictionKind kind, const TsvReader& table, Predictor predictor, MetricSamples& scores) {
  const auto actual = known_number<double>(table, "actual"),
             predicted = known_number<double>(table, "predicted");
  if (!actual || !predicted) return false;
  const bool rating = kind == PredictionKind::Ratings;
  const auto score = rating ? score_rating : score_value;
  score(*actual, *predicted, predictor, scores);
  const auto low = known_number<double>(table, "low"), high = known_number<double>(table, "high");
  if (rating && low && high)
    scores.push_back({Metric::Coverage, predictor, *actual >= *low && *actual <= *high ? 1.0 : 0.0});
  const auto baseline = known_number<double>(table, rating ? "opponent" : "material");
  if (baseline && predictor == Predictor::Model)
    score(*actual, *baseline, rating ? Predictor::Opponent : Predictor::Material, scores);
  return true;
}

// A mover who picks any legal move, of which `accepted` are right.
void score_random_move(PredictionKind kind, double legal, double accepted, MetricSamples& scores) {
  double three_wrong = 1;
  for (int pick = 0; pick < 3 && three_wrong > 0; ++pick) three_wrong *= 1 - accepted / (legal - pick);
  scores.insert(scores.end(), {{Metric::Top1, Predictor::Random, accepted / legal},
                               {Metric::Top3, Predictor::Random, 1 - three_wrong},
                               {Metric::LogLoss, Predictor::Random, std::log(legal / accepted)}});
  if (kind == PredictionKind::Puzzles)
    scores.push_back({Metric::Solved, Predictor::Random, accepted / legal});
}

bool score_move(PredictionKind kind, const TsvReader& table, Predictor predictor, MetricSamples& scores) {
  if (table.text(table.column("choice")).empty()) return false;
  const auto legal = known_within(table, "legal", 1, 999);
  if (!legal) table.throw_bad_field(table.column("legal"), "a number");
  const auto rank = known_within(table, "rank", 1, *legal);
  const auto add = [&](Metric metric, double value) { scores.push_back({metric, predictor, value}); };

  add(Metric::Top1, rank == 1);
  if (kind == PredictionKind::Puzzles) add(Metric::Solved, rank == 1);
  // An engine that names one move has no top three, even where that move is right.
  const int ranked = known_within(table, "ranked", 1, *legal).value_or(*legal);
  if (ranked >= std::min(3, *legal)) add(Metric::Top3, rank && *rank <= 3);
  // A model's float may have underflowed; one such move must not make the mean infinite.
  if (const auto probability = known_within(table, "probability", 0.0, 1.0))
    add(Metric::LogLoss, -std::log(std::max<double>(*probability, std::numeric_limits<float>::min())));
  if (const auto is_legal = known_within(table, "unmasked_legal", 0, 1)) add(Metric::LegalRate, *is_legal);

  if (predictor == Predictor::Model)
    score_random_move(kind, *legal, known_within(table, "accepted", 1, *legal).value_or(1), scores);
  return true;
}

}  // namespace

PredictionKind prediction_kind(const TsvReader& table) {
  if (table.find("played") && table.find("choice") && table.find("rank"))
    return table.find("accepted") ? PredictionKind::Puzzles : PredictionKind::Moves;
  if (table.find("actual") && table.find("predicted"))
    return table.find("material") ? PredictionKind::Values : PredictionKind::Ratings;
  throw Error(table.name(),
              "holds no predictions; pipe games through knnpredict, valuepredict or movepredict first");
}

bool score_row(PredictionKind kind, const TsvReader& table, Predictor predictor, MetricSamples& scores) {
  const bool number = kind == PredictionKind::Ratings || kind == PredictionKind::Values;
  return (number ? score_number : score_move)(kind, table, predictor, scores);
}

void score_rating(double actual, double predicted, Predictor predictor, MetricSamples& scores) {
  const double error = std::abs(predicted - actual);
  const auto within = [error](double points) { return error <= points ? 1.0 : 0.0; };
  scores.insert(scores.end(), {{Metric::RatingMae, predictor, error},
                               {Metric::RatingMedian, predictor, error},
                               {Metric::RatingRmse, predictor, error * error},
                               {Metric::Within50, predictor, within(50)},
                               {Metric::Within100, predictor, within(100)},
                               {Metric::Within200, predictor, within(200)}});
}

}  // namespace plypipe::evaluation
