#include "evaluation/scoreboard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "io/tsv.hpp"

namespace plypipe::evaluation {
namespace {

enum class Summary { Mean, Share, RootMean, Median };

struct MetricInfo {
  std::string_view name;
  Summary summary;
  int decimals;
};

constexpr std::array<MetricInfo, 14> kMetrics = {{
    {"mae", Summary::Mean, 1},
    {"median", Summary::Median, 1},
    {"rmse", Summary::RootMean, 1},
    {"within_50", Summary::Share, 4},
    {"within_100", Summary::Share, 4},
    {"within_200", Summary::Share, 4},
    {"coverage", Summary::Share, 4},
    {"mae", Summary::Mean, 4},
    {"rmse", Summary::RootMean, 4},
    {"solved", Summary::Share, 4},
    {"top1", Summary::Share, 4},
    {"top3", Summary::Share, 4},
    {"log_loss", Summary::Mean, 4},
    {"legal_rate", Summary::Share, 4},
}};
constexpr std::array kPredictorNames = {"model",    "other",    "difference", "opponent",
                                        "constant", "material", "random"};
constexpr std::array kSliceNames = {"all", "rating", "ply"};

const MetricInfo& info(Metric metric) { return kMetrics[static_cast<std::size_t>(metric)]; }

std::string group_name(const Slice& slice) {
  if (slice.by == Slice::By::All) return "all";
  return slice.most ? fmt::format("{}-{}", slice.least, *slice.most) : fmt::format("{}+", slice.least);
}

Estimate summarise(Summary summary, const ClusteredMean& mean, std::span<const Observation> observations) {
  switch (summary) {
    case Summary::Share: return mean.share();
    case Summary::RootMean: return mean.root_mean();
    case Summary::Median: return clustered_median(observations);
    case Summary::Mean: break;
  }
  Estimate error = mean.mean();
  if (error.low < 0) error.low = 0;
  return error;
}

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

Slice rating_slice(int rating, int band_width) {
  const int least = rating / band_width * band_width;
  return {Slice::By::Rating, least, least + band_width - 1};
}

Slice ply_slice(int ply) {
  constexpr int kBand = 10, kLastBanded = 100;
  if (ply > kLastBanded) return {Slice::By::Ply, kLastBanded + 1};
  const int least = (ply - 1) / kBand * kBand + 1;
  return {Slice::By::Ply, least, least + kBand - 1};
}

void Scoreboard::add(const Slice& slice, Cluster game, const std::vector<MetricSample>& scores) {
  if (scores.empty()) return;
  auto& tallies = tallies_[slice];
  for (const auto& [metric, predictor, value] : scores) {
    const Summary summary = info(metric).summary;
    Tally& tally = tallies[{metric, predictor}];
    tally.mean.add(game, value);
    if (summary == Summary::Median) tally.observations.push_back({game, value});

    if (predictor != Predictor::Other || summary == Summary::Median || summary == Summary::RootMean) continue;
    for (const MetricSample& first : scores)
      if (first.metric == metric && first.predictor == Predictor::Model)
        tallies[{metric, Predictor::Difference}].mean.add(game, first.value - value);
  }
}

void Scoreboard::drop(Metric metric, Predictor predictor) {
  for (auto& [slice, tallies] : tallies_) {
    tallies.erase({metric, predictor});
    tallies.erase({metric, Predictor::Difference});
  }
}

std::string Scoreboard::table() const {
  std::string out = "by\tgroup\tmetric\tpredictor\tvalue\tlow\thigh\tn\n";
  for (const auto& [slice, tallies] : tallies_) {
    for (const auto& [key, tally] : tallies) {
      if (!tallies.contains({key.first, Predictor::Model}) &&
          !tallies.contains({key.first, Predictor::Other}))
        continue;
      const auto& [name, summary, decimals] = info(key.first);
      const Estimate estimate = key.second == Predictor::Difference
                                    ? tally.mean.mean()
                                    : summarise(summary, tally.mean, tally.observations);
      TsvRow row(out);
      row.add(kSliceNames[static_cast<std::size_t>(slice.by)]).add(group_name(slice));
      row.add(name).add(kPredictorNames[static_cast<std::size_t>(key.second)]);
      row.add(estimate.value, decimals).add(estimate.low, decimals).add(estimate.high, decimals);
      row.add(tally.mean.count()).end();
    }
  }
  return out;
}

std::string aligned(std::string_view table) {
  std::vector<std::vector<std::string_view>> rows;
  std::vector<std::size_t> widths;
  for (const std::string_view line : split(trim(table), '\n')) {
    const auto& fields = rows.emplace_back(split(line, '\t'));
    widths.resize(std::max(widths.size(), fields.size()));
    for (std::size_t i = 0; i < fields.size(); ++i) widths[i] = std::max(widths[i], fields[i].size());
  }
  std::string out;
  for (const auto& fields : rows) {
    for (std::size_t i = 0; i + 1 < fields.size(); ++i) out += fmt::format("{:{}}  ", fields[i], widths[i]);
    out.append(fields.back()).push_back('\n');
  }
  return out;
}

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
