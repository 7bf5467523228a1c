#include "evaluation/scoreboard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/bytes.hpp"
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

constexpr std::array kSliceNames = {"all", "rating", "ply"};

const MetricInfo& info(Metric metric) { return kMetrics[static_cast<std::size_t>(metric)]; }

std::string group_name(const Slice& slice) {
  if (slice.by == Slice::By::All) return "all";
  return slice.most ? fmt::format("{}-{}", slice.least, *slice.most) : fmt::format("{}+", slice.least);
}

Estimate summarise(Summary summary, const ClusteredMean& mean, const ObservationSpool& observations) {
  switch (summary) {
    case Summary::Share: return mean.share();
    case Summary::RootMean: return mean.root_mean();
    case Summary::Median: return observations.median();
    case Summary::Mean: break;
  }
  Estimate error = mean.mean();
  if (error.low < 0) error.low = 0;
  return error;
}

using MetricSamples = std::vector<MetricSample>;

std::optional<double> known_within(const TsvReader& table, std::string_view name, double least, double most) {
  const auto value = known_number(table, name);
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
  const auto actual = known_number(table, "actual"), predicted = known_number(table, "predicted");
  if (!actual || !predicted) return false;
  const bool rating = kind == PredictionKind::Ratings;
  const auto score = rating ? score_rating : score_value;
  score(*actual, *predicted, predictor, scores);
  const auto low = known_number(table, "low"), high = known_number(table, "high");
  if (rating && low && high)
    scores.push_back({Metric::Coverage, predictor, *actual >= *low && *actual <= *high ? 1.0 : 0.0});
  const auto baseline = known_number(table, rating ? "opponent" : "material");
  if (baseline && predictor == Predictor{})
    score(*actual, *baseline, rating ? Predictor{Predictor::Opponent} : Predictor{Predictor::Material},
          scores);
  return true;
}

// A mover who picks any legal move, of which `accepted` are right.
void score_random_move(PredictionKind kind, double legal, double accepted, MetricSamples& scores) {
  double three_wrong = 1;
  for (int pick = 0; pick < 3 && three_wrong > 0; ++pick) three_wrong *= 1 - accepted / (legal - pick);
  scores.insert(scores.end(), {{Metric::Top1, Predictor{Predictor::Random}, accepted / legal},
                               {Metric::Top3, Predictor{Predictor::Random}, 1 - three_wrong},
                               {Metric::LogLoss, Predictor{Predictor::Random}, std::log(legal / accepted)}});
  if (kind == PredictionKind::Puzzles)
    scores.push_back({Metric::Solved, Predictor{Predictor::Random}, accepted / legal});
}

bool score_move(PredictionKind kind, const TsvReader& table, Predictor predictor, MetricSamples& scores) {
  if (table.text(table.column("choice")).empty()) return false;
  constexpr int kMostMoves = 999;
  const auto legal = known_whole(table, "legal", 1, kMostMoves);
  const int most = legal.value_or(kMostMoves);
  const bool ranks = table.find("rank").has_value();
  const auto rank = known_whole(table, "rank", 1, most);
  const bool right =
      ranks ? rank == 1 : table.text(table.column("choice")) == table.text(table.column("played"));
  const auto add = [&](Metric metric, double value) { scores.push_back({metric, predictor, value}); };

  add(Metric::Top1, right);
  if (kind == PredictionKind::Puzzles) add(Metric::Solved, right);
  // An engine that names one move has no top three, even where that move is right.
  const int ranked = known_whole(table, "ranked", 1, most).value_or(most);
  if (ranks && ranked >= std::min(3, most)) add(Metric::Top3, rank && *rank <= 3);
  // A model's float may have underflowed; one such move must not make the mean infinite.
  if (const auto probability = known_within(table, "probability", 0.0, 1.0))
    add(Metric::LogLoss, -std::log(std::max<double>(*probability, std::numeric_limits<float>::min())));
  if (const auto is_legal = known_whole(table, "unmasked_legal", 0, 1)) add(Metric::LegalRate, *is_legal);

  if (legal && predictor == Predictor{})
    score_random_move(kind, *legal, known_whole(table, "accepted", 1, *legal).value_or(1), scores);
  return true;
}

}  // namespace

void ObservationSpool::add(Observation observation) {
  latest_.push_back(observation);
  if (latest_.size() < kBlock) return;
  file_.append(bytes_of_all(std::span(latest_)));
  latest_.clear();
}

void ObservationSpool::visit(const std::function<void(Observation)>& take) const {
  std::string block(kBlock * sizeof(Observation), '\0');
  for (std::uint64_t offset = 0; offset < file_.size(); offset += block.size()) {
    file_.read(offset, block);
    for (std::size_t at = 0; at < block.size(); at += sizeof(Observation))
      take(load<Observation>(&block[at]));
  }
  for (const Observation observation : latest_) take(observation);
}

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
    if (summary == Summary::Median) tally.observations.add({game, value});

    if (predictor.model == 0 || summary == Summary::Median || summary == Summary::RootMean) continue;
    for (const MetricSample& first : scores)
      if (first.metric == metric && first.predictor.kind == Predictor::Model && first.predictor < predictor)
        tallies[{metric, {Predictor::Difference, first.predictor.model, predictor.model}}].mean.add(
            game, first.value - value);
  }
}

void Scoreboard::drop(Metric metric, std::size_t model) {
  for (auto& [slice, tallies] : tallies_)
    std::erase_if(tallies, [&](const auto& entry) {
      const auto [kind, first, other] = entry.first.second;
      return entry.first.first == metric && ((kind <= Predictor::Difference && first == model) ||
                                             (kind == Predictor::Difference && other == model));
    });
}

std::string Scoreboard::name_of(Predictor predictor) const {
  constexpr std::array kBaselineNames = {"opponent", "constant", "material", "random"};
  const std::string& model = model_names_[predictor.model];
  if (predictor.kind == Predictor::Model) return model;
  if (predictor.kind != Predictor::Difference) return kBaselineNames[predictor.kind - Predictor::Opponent];
  const std::string& other = model_names_[predictor.other];
  return model == "model" && other == "other" ? "difference" : model + " minus " + other;
}

std::string Scoreboard::table() const {
  std::string out = "by\tgroup\tmetric\tpredictor\tvalue\tlow\thigh\tn\n";
  for (const auto& [slice, tallies] : tallies_) {
    for (const auto& [key, tally] : tallies) {
      if (tallies.lower_bound({key.first, {}})->first.second.kind != Predictor::Model) continue;
      const auto& [name, summary, decimals] = info(key.first);
      const Estimate estimate = key.second.kind == Predictor::Difference
                                    ? tally.mean.mean()
                                    : summarise(summary, tally.mean, tally.observations);
      TsvRow row(out);
      row.add(kSliceNames[static_cast<std::size_t>(slice.by)]).add(group_name(slice));
      row.add(name).add(name_of(key.second));
      row.add(estimate.value, decimals).add(estimate.low, decimals).add(estimate.high, decimals);
      row.add(tally.mean.count()).end();
    }
  }
  return out;
}

PredictionKind prediction_kind(const TsvReader& table) {
  if (table.find("played") && table.find("choice"))
    return table.find("accepted") ? PredictionKind::Puzzles : PredictionKind::Moves;
  if (table.find("actual") && table.find("predicted"))
    return table.find("material") ? PredictionKind::Values : PredictionKind::Ratings;
  for (const auto& [has, lacks] : {std::pair{"played", "choice"},
                                   {"choice", "played"},
                                   {"actual", "predicted"},
                                   {"predicted", "actual"}})
    if (table.find(has))
      throw Error(table.name(), fmt::format("has the column {}, but lacks the column {}", has, lacks));
  throw Error(table.name(),
              "holds no predictions; pipe games through knnpredict, valuepredict or movepredict first, or "
              "give the columns played and choice, or actual and predicted, with tabs between them");
}

std::optional<double> known_number(const TsvReader& table, std::string_view name) {
  const auto column = table.find(name);
  return column ? table.number_if_known<double>(*column) : std::nullopt;
}

std::optional<int> known_whole(const TsvReader& table, std::string_view name, int least, int most) {
  const auto value = known_within(table, name, least, most);
  if (!value) return std::nullopt;
  if (*value != std::floor(*value)) table.throw_bad_field(table.column(name), "a whole number");
  return static_cast<int>(*value);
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
