#include "evaluation/scoreboard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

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

}  // namespace plypipe::evaluation
