#include "value/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/log.hpp"
#include "io/input.hpp"
#include "tensors/stream.hpp"
#include "train/loop.hpp"
#include "value/backprop.hpp"
#include "value/examples.hpp"
#include "value/packing.hpp"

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

// Turns the streams' records into the learner's examples, and returns the label that these have.
tensors::Label read_examples(const Fit& fit, train::TrainingData& data, const Log& log) {
  std::optional<tensors::Label> label = fit.label;
  std::uint64_t read = 0, unlabelled = 0;
  Progress progress(log, "positions");
  for (const std::string& path : fit.paths) {
    tensors::TensorReader reader(open_input(path, log), fit.allow_truncated);
    for (auto records = reader.next(); !records.empty(); records = reader.next()) {
      if (!label) label = reader.label();
      if (!fit.label && label != reader.label())
        throw Error(reader.where(records.front()),
                    fmt::format("the label changes from {} to {}; choose one with --label",
                                label_name(*label), label_name(*reader.label())));
      for (tensors::TensorRecord example : records) {
        const std::optional<float> score =
            Target{*label, static_cast<float>(fit.blend)}.score_for_white(example);
        example.label = score.value_or(0.5F);
        if (score) data.add(example.game, bytes_of(example));
        if (!score && label == tensors::Label::Progress) data.leave_out(example.game, bytes_of(example));
        unlabelled += score ? 0 : 1;
      }
      progress.update(read += records.size(), reader.share_read());
    }
  }
  if (read == 0) throw Error("the input holds no positions to learn from");
  if (unlabelled == read) throw Error(fmt::format("the input holds only positions {}", lack_of(*label)));
  if (unlabelled > 0)
    log.note(fmt::format("left out {} of {} positions, those {}", unlabelled, read, lack_of(*label)));
  return *label;
}

std::optional<Network> starting_network(const Fit& fit) {
  if (fit.training.init_path.empty()) return std::nullopt;
  Network network = load_value_network(find_model(fit.training.init_path));
  if (fit.hidden && fit.hidden != network.hidden)
    throw UsageError(
        fmt::format("--hidden is {}, but the network of --init has {}", *fit.hidden, network.hidden));
  return network;
}

}  // namespace

ValueLearner::ValueLearner(std::size_t hidden, unsigned threads, Metadata settings)
    : hidden_(hidden),
      tile_units_(best_tile_units(hidden, threads)),
      settings_(std::move(settings)),
      scratch_(threads) {
  const auto add_rows = [&](std::string name, std::size_t rows) {
    return parameters_.add({.name = std::move(name),
                            .shape = {hidden / kLineUnits, rows, kLineUnits},
                            .deviation = 0.02F,
                            .limit = kLimit});
  };
  own_rows_ = add_rows("hidden.own", kFeatureCount);
  shared_rows_ = add_rows("hidden.shared", kSharedRows);
  // A positive bias starts most units above 0, where they have a gradient.
  hidden_bias_ = parameters_.add(
      {.name = "hidden.bias", .shape = {hidden}, .mean = 0.1F, .decays = false, .limit = kLimit});
  output_weights_ = parameters_.add({.name = "output.weight",
                                     .shape = {2, hidden},
                                     .deviation = 1 / std::sqrt(2.0F * hidden),
                                     .limit = kLimit});
  output_bias_ = parameters_.add(
      {.name = "output.bias", .shape = {1}, .decays = false, .limit = Network::kOutputBiasLimit});
  rows_.resize(own_rows_.size);
  row_gradient_.resize(own_rows_.size);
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
  return {tile_units_, edge(thread), edge(thread + 1)};
}

void ValueLearner::start_from(const Network& network) {
  const auto fill = [this](nn::Slot slot, const std::vector<float>& values) {
    std::copy(values.begin(), values.end(), parameters_[slot].begin());
  };
  for (std::size_t feature = 0; feature < kFeatureCount; ++feature)
    for (std::size_t unit = 0; unit < hidden_; ++unit)
      parameters_[own_rows_][kOwn.at(feature, unit)] = network.row(feature)[unit];
  fill(shared_rows_, std::vector<float>(shared_rows_.size));
  fill(hidden_bias_, network.hidden_bias);
  fill(output_weights_, network.output_weights);
  fill(output_bias_, {network.output_bias});
}

Network ValueLearner::network() const {
  Network network(hidden_);
  std::vector<float> rows(own_rows_.size);
  sum_rows({tile_units_, 0, hidden_}, rows);
  for (std::size_t i = 0; i < rows.size(); ++i)
    network.hidden_weights[i] = rows[Tiled{kFeatureCount, tile_units_}.at(i / hidden_, i % hidden_)];
  network.hidden_bias.assign(parameters_[hidden_bias_].begin(), parameters_[hidden_bias_].end());
  network.output_weights.assign(parameters_[output_weights_].begin(), parameters_[output_weights_].end());
  network.output_bias = parameters_[output_bias_][0];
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
  own.batch.emplace(own.records, tile_units_);
  own.bias_gradient = 0;
  sum_rows(tiles, rows_);
  meet();

  const ValueArrays<const float> weights{rows_, parameters_[hidden_bias_], parameters_[output_weights_],
                                         parameters_[output_bias_]};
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
        backward_tiles(
            weights, tiles, examples, own.active.data(), slopes_.data(),
            {row_gradient_, hidden_bias_.in(pass.gradient), output_weights_.in(pass.gradient), {}});
    }
  if (pass.learns()) spread_gradient(tiles, pass.gradient);
  if (pass.learns() && pass.thread == 0)
    for (const Scratch& other : scratch_) output_bias_.in(pass.gradient)[0] += other.bias_gradient;
  return {static_cast<double>(own.records.size()), loss};
}

// For this thread's part of the examples, whose loss it returns.
double ValueLearner::find_slopes(ExampleSpan examples, unsigned thread) {
  double loss = 0;
  const auto edge = [&](std::size_t number) { return examples.size() * number / scratch_.size(); };
  for (std::size_t i = edge(thread), end = edge(thread + 1); i < end; ++i) {
    float output = parameters_[output_bias_][0];
    for (const Scratch& part : scratch_) output += part.outputs[i];
    const float predicted = sigmoid(output), error = predicted - examples[i].score_for_mover;
    loss += error * error;
    slopes_[i] = 2 * error * predicted * (1 - predicted);
    scratch_[thread].bias_gradient += slopes_[i];
  }
  return loss;
}

void ValueLearner::sum_rows(Tiles tiles, std::span<float> rows) const {
  const std::span<const float> own = parameters_[own_rows_], shared = parameters_[shared_rows_];
  for (std::size_t unit = tiles.first; unit < tiles.end; unit += kLineUnits)
    for (std::size_t feature = 0; feature < kFeatureCount; ++feature) {
      const std::size_t at = Tiled{kFeatureCount, tile_units_}.at(feature, unit);
      Line sum = line_at(&own[kOwn.at(feature, unit)]);
      for (const std::size_t row : shared_rows_of(feature))
        add_to(sum.data(), line_at(&shared[kShared.at(row, unit)]));
      for (std::size_t i = 0; i < kLineUnits; ++i) rows[at + i] = std::min(std::max(sum[i], -kLimit), kLimit);
    }
}

// The gradient passes the limit in sum_rows as if it were not there, so that a weight can come back from it.
void ValueLearner::spread_gradient(Tiles tiles, std::span<float> gradient) {
  const std::span<float> own = own_rows_.in(gradient), shared = shared_rows_.in(gradient);
  for (std::size_t unit = tiles.first; unit < tiles.end; unit += kLineUnits)
    for (std::size_t feature = 0; feature < kFeatureCount; ++feature) {
      const std::size_t at = Tiled{kFeatureCount, tile_units_}.at(feature, unit);
      const Line part = line_at(&row_gradient_[at]);
      std::fill_n(&row_gradient_[at], kLineUnits, 0.0F);
      add_to(&own[kOwn.at(feature, unit)], part);
      for (const std::size_t row : shared_rows_of(feature)) add_to(&shared[kShared.at(row, unit)], part);
    }
}

void fit_value_network(const Fit& fit, const Log& log) {
  const std::optional<Network> start = starting_network(fit);
  train::TrainingData data(fit.training.test_share, &kExampleCodec);
  const tensors::Label label = read_examples(fit, data, log);

  const std::size_t hidden = start ? start->hidden : fit.hidden.value_or(kDefaultHidden);
  ValueLearner learner(hidden, fit.training.threads,
                       {{"label", std::string(label_name(label))},
                        {"blend", fmt::format("{}", fit.blend)},
                        {"hidden", std::to_string(hidden)}});
  if (start) {
    learner.start_from(*start);
  } else {
    learner.parameters().randomise(fit.training.seed);
  }

  run_training(learner, data, fit.training, log, [&](const train::Outcome& result) {
    Network network = learner.network();
    network.metadata = model_metadata(kValueKind, result.data_hash);
    network.metadata.insert(result.options.begin(), result.options.end());
    save_value_network(network, fit.model_path);
  });
}

}  // namespace plypipe::value
