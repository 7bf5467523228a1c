#include "puzzles/network.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "puzzles/features.hpp"

namespace plypipe::puzzles {
namespace {

enum Pool : std::uint8_t { First, Sum, Most, kPools };
constexpr float kSumScale = 0.4F;  // A puzzle has two or three steps.

float deviation_for(std::size_t inputs) { return 1 / std::sqrt(static_cast<float>(inputs)); }

nn::ResidualSpec layer_spec(const std::string& name, std::size_t width) {
  return {name + ".norm",
          1e-5F,
          {name + ".up", width, 2 * width, deviation_for(width)},
          {name + ".down", 2 * width, width, deviation_for(8 * width)}};
}

std::size_t highest_row(nn::ConstMatrix rows, std::size_t column) {
  std::size_t highest = 0;
  for (std::size_t row = 1; row < rows.rows; ++row)
    if (rows[row][column] > rows[highest][column]) highest = row;
  return highest;
}

nn::Matrix steps_of(nn::Matrix all, const Network::Memory& memory, std::size_t puzzle) {
  return all.some_rows(memory.first[puzzle], memory.first[puzzle + 1] - memory.first[puzzle]);
}

}  // namespace

void Network::Memory::clear() {
  features.clear();
  first.resize(1);
}

void Network::Memory::add(std::string_view rows) {
  const std::size_t size = features.size();
  features.resize(size + rows.size() / sizeof(float));
  std::memcpy(&features[size], rows.data(), rows.size());
  first.push_back(features.size() / kStepFeatures);
}

Network::Network(std::size_t width)
    : width_(width),
      step_in_(parameters_, "step.in", kStepFeatures, width, deviation_for(kStepFeatures)),
      step_layer_(parameters_, layer_spec("step", width)),
      head_in_(parameters_, "head.in", kPools * width, width, deviation_for(kPools * width)),
      head_layer_(parameters_, layer_spec("head", width)),
      head_out_(parameters_, "head.out", width, 1, deviation_for(16 * width)) {}

nn::Matrix Network::forward(Memory& memory, nn::Dropout dropout) const {
  nn::FloatArithmetic math{parameters_.values()};
  const nn::Matrix steps = memory.steps.shaped(memory.first.back(), width_);
  math.linear(step_in_, nn::as_matrix(std::span(memory.features), kStepFeatures), steps);
  memory.steps_out = step_layer_.forward(math, steps, dropout.part(0), memory.step_layer);

  const nn::Matrix pooled = memory.pooled.zeroed(memory.first.size() - 1, kPools * width_);
  for (std::size_t puzzle = 0; puzzle < pooled.rows; ++puzzle) {
    const nn::Matrix own = steps_of(memory.steps_out, memory, puzzle);
    const nn::Matrix pools = nn::as_matrix(pooled.row(puzzle), width_);
    for (std::size_t unit = 0; unit < width_; ++unit) {
      pools[First][unit] = own[0][unit];
      for (std::size_t step = 0; step < own.rows; ++step) pools[Sum][unit] += kSumScale * own[step][unit];
      pools[Most][unit] = own[highest_row(own, unit)][unit];
    }
  }

  math.linear(head_in_, pooled, memory.head.shaped(pooled.rows, width_));
  memory.head_out = head_layer_.forward(math, memory.head.view(), dropout.part(1), memory.head_layer);
  math.linear(head_out_, memory.head_out, memory.out.shaped(pooled.rows, 1));
  return memory.out.view();
}

void Network::backward(Memory& memory, std::span<float> gradient) const {
  const std::span<const float> weights = parameters_.values();
  const nn::Matrix d_head = memory.d_head.shaped_like(memory.head_out);
  const nn::Matrix d_pooled = memory.d_pooled.shaped_like(memory.pooled.view());
  head_out_.backward(weights, memory.head_out, memory.out.view(), d_head, gradient);
  head_layer_.backward(weights, memory.head_layer, memory.scratch, d_head, gradient);
  head_in_.backward(weights, memory.pooled.view(), d_head, d_pooled, gradient);

  const nn::Matrix d_steps = memory.d_steps.zeroed(memory.first.back(), width_);
  for (std::size_t puzzle = 0; puzzle < d_pooled.rows; ++puzzle) {
    const nn::Matrix own = steps_of(memory.steps_out, memory, puzzle),
                     d_own = steps_of(d_steps, memory, puzzle);
    const nn::Matrix d_pools = nn::as_matrix(d_pooled.row(puzzle), width_);
    for (std::size_t unit = 0; unit < width_; ++unit) {
      d_own[0][unit] += d_pools[First][unit];
      for (std::size_t step = 0; step < own.rows; ++step) d_own[step][unit] += kSumScale * d_pools[Sum][unit];
      d_own[highest_row(own, unit)][unit] += d_pools[Most][unit];
    }
  }

  const nn::Matrix features = nn::as_matrix(std::span(memory.features), kStepFeatures);
  step_layer_.backward(weights, memory.step_layer, memory.scratch, d_steps, gradient);
  step_in_.backward(weights, features, d_steps, memory.d_features.shaped_like(features), gradient);
}

int Rater::rating(std::span<const float> features, Network::Memory& memory) const {
  constexpr double kLowest = 400, kHighest = 3300;  // As on Lichess.
  memory.clear();
  memory.add(bytes_of_all(features));
  const double rated = Network::kMeanRating + Network::kRatingUnit * network.forward(memory)[0][0];
  if (!std::isfinite(rated)) throw Error("the rater's output is NaN or infinite");
  return static_cast<int>(std::lround(std::clamp(rated, kLowest, kHighest)));
}

Rater load_rater(const std::string& name_or_path) {
  const Safetensors file = Safetensors::open(resolve_model(name_or_path).path);
  require_kind(file, kRaterKind);
  Rater rater{Network(static_cast<std::size_t>(file.integer("width", 1, Network::kWidest)))};
  rater.network.parameters().load(file);
  if (file.metadata().contains("rmse"))
    rater.rmse = static_cast<int>(file.integer("rmse", 0, std::numeric_limits<int>::max()));
  return rater;
}

SafetensorsWriter rater_file(const Rater& rater, Metadata metadata) {
  SafetensorsWriter file(std::move(metadata));
  file.set("width", std::to_string(rater.network.width()));
  if (rater.rmse) file.set("rmse", std::to_string(*rater.rmse));
  rater.network.parameters().store(file);
  return file;
}

}  // namespace plypipe::puzzles
