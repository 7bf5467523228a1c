#include "value/learner.hpp"

#include <algorithm>
#include <cmath>

#include "base/bytes.hpp"
#include "value/examples.hpp"

namespace plypipe::value {
namespace {

constexpr float kLimit = Network::kWeightLimit;
constexpr std::size_t kSharedRowsOfPiece = 8 + 8 + 1;
constexpr std::size_t kSharedRows = kFeatureCount / 64 * kSharedRowsOfPiece;

// The shared rows of a feature's rank, file and piece.
std::array<std::size_t, 3> shared_rows_of(std::size_t feature) {
  const std::size_t first = feature / 64 * kSharedRowsOfPiece;
  return {first + feature / 8 % 8, first + 8 + feature % 8, first + 16};
}

// An array of the shape [hidden / width, rows, width].
struct Tiled {
  std::size_t rows, width;

  // The width is a power of two.
  constexpr std::size_t at(std::size_t row, std::size_t unit) const {
    const std::size_t within = unit & (width - 1);
    return (unit - within) * rows + row * width + within;
  }
};

// The parameters are summed a cache line at a time, whatever the tiles.
constexpr std::size_t kLineUnits = nn::kCacheLine / sizeof(float);
constexpr Tiled kOwn{kFeatureCount, kLineUnits}, kShared{kSharedRows, kLineUnits};

constexpr std::size_t kChunk = 256;  // Examples a thread whose hidden units are kept between the two passes.
constexpr std::size_t kLargestChunk = 4 * kChunk;

// Wide tiles are quicker, and narrow ones keep more threads at work.
std::size_t best_tile_units(std::size_t hidden, std::size_t threads) {
  constexpr std::size_t kOverhead = 12;  // Of a tile, in units.
  const auto cost = [=](std::size_t units) {
    return hidden % units != 0 ? SIZE_MAX : (hidden / units + threads - 1) / threads * (units + kOverhead);
  };
  return std::ranges::min({64U, 32U, 16U}, {}, cost);
}

// Takes a copy, which tells the compiler that nothing overlaps.
using Line = std::array<float, kLineUnits>;
void add_to(float* total, Line values) {
  for (std::size_t i = 0; i < kLineUnits; ++i) total[i] += values[i];
}

Line line_at(const float* values) { return load<Line>(reinterpret_cast<const char*>(values)); }

}  // namespace

ValueLearner::ValueLearner(std::size_t hidden, unsigned threads, Metadata settings,
                           const Architecture& architecture)
    : architecture_(architecture),
      hidden_(hidden),
      tile_units_(best_tile_units(hidden, threads)),
      settings_(std::move(settings)),
      scratch_(threads) {
  const auto add_rows = [&](std::string name, std::size_t rows, float deviation) {
    return parameters_.add({.name = std::move(name),
                            .shape = {hidden / kLineUnits, rows, kLineUnits},
                            .deviation = deviation,
                            .limit = kLimit});
  };
  own_rows_ = add_rows("hidden.own", kFeatureCount, 0.02F);
  shared_rows_ = add_rows("hidden.shared", kSharedRows, 0.02F);
  if (architecture.king_buckets > 1) bucket_rows_ = add_rows("hidden.bucket", architecture.features(), 0);
  // A positive bias starts most units above 0, where they have a gradient.
  hidden_bias_ = parameters_.add(
      {.name = "hidden.bias", .shape = {hidden}, .mean = 0.1F, .decays = false, .limit = kLimit});
  output_weights_ = parameters_.add({.name = "output.weight",
                                     .shape = {std::size_t{2} * architecture.output_buckets, hidden},
                                     .deviation = 1 / std::sqrt(2.0F * hidden),
                                     .limit = kLimit});
  output_bias_ = parameters_.add({.name = "output.bias",
                                  .shape = {architecture.output_buckets},
                                  .decays = false,
                                  .limit = Network::kOutputBiasLimit});
  rows_.resize(architecture.features() * hidden);
  row_gradient_.resize(architecture.features() * hidden);
  slopes_.resize(kLargestChunk);
  for (unsigned thread = 0; thread < threads; ++thread) {
    scratch_[thread].active.resize(kLargestChunk * 2 * (tiles_of(thread).end - tiles_of(thread).first));
    scratch_[thread].outputs.resize(kLargestChunk);
  }
}

Tiles ValueLearner::tiles_of(unsigned thread) const {
  const auto edge = [this](std::size_t number) {
    return hidden_ / tile_units_ * number / scratch_.size() * tile_units_;
  };
  return {architecture_, tile_units_, edge(thread), edge(thread + 1)};
}

// With output buckets that start alike, all examples pull a hidden unit the same way.
void ValueLearner::randomise(Seed seed) {
  parameters_.randomise(seed);
  const std::span<float> weights = parameters_[output_weights_];
  for (std::size_t i = 2 * hidden_; i < weights.size(); ++i) weights[i] = weights[i - 2 * hidden_];
}

void ValueLearner::start_from(const Network& network) {
  const auto fill = [this](nn::Slot slot, const std::vector<float>& values) {
    std::copy(values.begin(), values.end(), parameters_[slot].begin());
  };
  for (std::size_t feature = 0; feature < kFeatureCount; ++feature)
    for (std::size_t unit = 0; unit < hidden_; ++unit)
      parameters_[own_rows_][kOwn.at(feature, unit)] = network.row(feature)[unit];
  for (std::size_t i = 0; i < bucket_rows_.size; ++i) {
    const std::size_t feature = i / hidden_, unit = i % hidden_;
    parameters_[bucket_rows_][Tiled{architecture_.features(), kLineUnits}.at(feature, unit)] =
        network.row(feature)[unit] - network.row(feature % kFeatureCount)[unit];
  }
  fill(shared_rows_, std::vector<float>(shared_rows_.size));
  fill(hidden_bias_, network.hidden_bias);
  fill(output_weights_, network.output_weights);
  fill(output_bias_, network.output_bias);
}

Network ValueLearner::network() const {
  Network network(hidden_, architecture_);
  std::vector<float> rows(rows_.size());
  sum_rows({architecture_, tile_units_, 0, hidden_}, rows);
  for (std::size_t i = 0; i < rows.size(); ++i)
    network.hidden_weights[i] =
        rows[Tiled{architecture_.features(), tile_units_}.at(i / hidden_, i % hidden_)];
  network.hidden_bias.assign(parameters_[hidden_bias_].begin(), parameters_[hidden_bias_].end());
  network.output_weights.assign(parameters_[output_weights_].begin(), parameters_[output_weights_].end());
  network.output_bias.assign(parameters_[output_bias_].begin(), parameters_[output_bias_].end());
  return network;
}

train::LossSums ValueLearner::run(train::RecordBatch records, train::Pass pass) {
  const std::size_t threads = scratch_.size();
  const auto meet = [&pass] {
    if (pass.team != nullptr) pass.team->meet();
  };
  Scratch& own = scratch_[pass.thread];
  const Tiles tiles = tiles_of(pass.thread);
  // The records lie all over memory; a loop that only copies lets their cache misses overlap.
  const std::size_t first = records.size() * pass.thread / threads;
  own.records.resize(records.size() * (pass.thread + 1) / threads - first);
  for (std::size_t i = 0; i < own.records.size(); ++i)
    own.records[i] = load<tensors::TensorRecord>(records[first + i].data());
  own.batch.emplace(own.records, architecture_);
  own.bias_gradient.assign(output_bias_.size, 0);
  sum_rows(tiles, rows_);
  meet();

  const ValueArrays<const float> weights{rows_, parameters_[hidden_bias_], parameters_[output_weights_]};
  const std::size_t chunk = std::min(kChunk * threads, kLargestChunk);
  double loss = 0;
  for (const Scratch& share : scratch_)
    for (ExampleSpan rest = share.batch->examples(); !rest.empty();) {
      const ExampleSpan examples = rest.first(std::min(chunk, rest.size()));
      rest = rest.subspan(examples.size());
      forward_tiles(weights, tiles, examples, own.active.data(), own.outputs.data());
      meet();
      loss += find_slopes(examples, pass.thread);
      meet();
      if (pass.learns())
        backward_tiles(weights, tiles, examples, own.active.data(), slopes_.data(),
                       {row_gradient_, hidden_bias_.in(pass.gradient), output_weights_.in(pass.gradient)});
    }
  if (pass.learns()) spread_gradient(tiles, pass.gradient);
  if (pass.learns() && pass.thread == 0)
    for (const Scratch& other : scratch_)
      for (std::size_t i = 0; i < output_bias_.size; ++i)
        output_bias_.in(pass.gradient)[i] += other.bias_gradient[i];
  return {static_cast<double>(own.records.size()), loss};
}

// For this thread's part of the examples, whose loss it returns.
double ValueLearner::find_slopes(ExampleSpan examples, unsigned thread) {
  double loss = 0;
  const auto edge = [&](std::size_t number) { return examples.size() * number / scratch_.size(); };
  for (std::size_t i = edge(thread), end = edge(thread + 1); i < end; ++i) {
    float output = parameters_[output_bias_][examples[i].bucket];
    for (const Scratch& part : scratch_) output += part.outputs[i];
    const float predicted = sigmoid(output), error = predicted - examples[i].score_for_mover;
    loss += error * error;
    slopes_[i] = 2 * error * predicted * (1 - predicted);
    scratch_[thread].bias_gradient[examples[i].bucket] += slopes_[i];
  }
  return loss;
}

void ValueLearner::sum_rows(Tiles tiles, std::span<float> rows) const {
  const std::span<const float> own = parameters_[own_rows_], shared = parameters_[shared_rows_],
                               buckets = parameters_[bucket_rows_];
  const Tiled by_line{architecture_.features(), kLineUnits}, by_tile{architecture_.features(), tile_units_};
  for (std::size_t unit = tiles.first; unit < tiles.end; unit += kLineUnits)
    for (std::size_t plain = 0; plain < kFeatureCount; ++plain) {
      Line common = line_at(&own[kOwn.at(plain, unit)]);
      for (const std::size_t row : shared_rows_of(plain))
        add_to(common.data(), line_at(&shared[kShared.at(row, unit)]));
      for (std::size_t feature = plain; feature < by_line.rows; feature += kFeatureCount) {
        Line sum = common;
        if (!buckets.empty()) add_to(sum.data(), line_at(&buckets[by_line.at(feature, unit)]));
        float* const row = &rows[by_tile.at(feature, unit)];
        for (std::size_t i = 0; i < kLineUnits; ++i) row[i] = std::min(std::max(sum[i], -kLimit), kLimit);
      }
    }
}

// The gradient passes the limit in sum_rows as if it were not there, so that a weight can come back from it.
void ValueLearner::spread_gradient(Tiles tiles, std::span<float> gradient) {
  const std::span<float> own = own_rows_.in(gradient), shared = shared_rows_.in(gradient),
                         buckets = bucket_rows_.in(gradient);
  const Tiled by_line{architecture_.features(), kLineUnits}, by_tile{architecture_.features(), tile_units_};
  for (std::size_t unit = tiles.first; unit < tiles.end; unit += kLineUnits)
    for (std::size_t plain = 0; plain < kFeatureCount; ++plain) {
      Line common{};
      for (std::size_t feature = plain; feature < by_line.rows; feature += kFeatureCount) {
        float* const row = &row_gradient_[by_tile.at(feature, unit)];
        const Line part = line_at(row);
        std::fill_n(row, kLineUnits, 0.0F);
        add_to(common.data(), part);
        if (!buckets.empty()) add_to(&buckets[by_line.at(feature, unit)], part);
      }
      add_to(&own[kOwn.at(plain, unit)], common);
      for (const std::size_t row : shared_rows_of(plain)) add_to(&shared[kShared.at(row, unit)], common);
    }
}

}  // namespace plypipe::value
