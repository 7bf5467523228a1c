#include "value/backprop.hpp"

#include <algorithm>

#include "nn/floats.hpp"
#include "nn/simd_targets.hpp"
#include "value/sparse_batch.hpp"
#include "value/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "value/backprop.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace plypipe::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kTileUnits>;
using Vector = hn::Vec<Tag>;
using Examples = std::span<const SparseBatch::Example>;

constexpr std::size_t kLanes = hn::MaxLanes(Tag());
constexpr std::size_t kChunk = 256;  // Examples whose hidden units are kept between the two passes.

HWY_INLINE Vector read(const float* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void add_to(float* total, Vector values) {
  hn::StoreU(hn::Add(read(total), values), Tag(), total);
}

// Where a unit's weight for feature 0 is.
constexpr std::size_t column_of(std::size_t unit) {
  return unit / kTileUnits * kFeatureCount * kTileUnits + unit % kTileUnits;
}

// active: [hidden / kLanes, examples, 2, kLanes], set to the clamped sums.
// outputs: [examples, kLanes], whose lanes are set to add up to the output without its bias.
void forward(const ValueArrays<const float>& weights, Examples examples, float* active, float* outputs) {
  const Tag d;
  const std::size_t hidden = weights.hidden_bias.size();
  std::fill_n(outputs, examples.size() * kLanes, 0.0F);
  for (std::size_t unit = 0; unit < hidden; unit += kLanes) {
    const float* const column = &weights.hidden_weights[column_of(unit)];
    const Vector bias = read(&weights.hidden_bias[unit]);
    const Vector our_weights = read(&weights.output_weights[unit]);
    const Vector their_weights = read(&weights.output_weights[hidden + unit]);
    for (std::size_t i = 0; i < examples.size(); ++i, active += 2 * kLanes) {
      Vector ours = bias, theirs = bias;
      for (const SparseBatch::Piece piece : examples[i].pieces) {
        ours = hn::Add(ours, read(column + piece.for_mover));
        theirs = hn::Add(theirs, read(column + piece.for_other));
      }
      ours = hn::Clamp(ours, hn::Zero(d), hn::Set(d, 1));
      theirs = hn::Clamp(theirs, hn::Zero(d), hn::Set(d, 1));
      hn::StoreU(ours, d, active);
      hn::StoreU(theirs, d, active + kLanes);
      add_to(outputs + i * kLanes,
             hn::MulAdd(hn::Mul(ours, ours), our_weights, hn::Mul(hn::Mul(theirs, theirs), their_weights)));
    }
  }
}

// Returns the loss's derivative by one side's sums, and adds that by its output weights to `by_weights`.
HWY_INLINE Vector through_units(Vector active, Vector weights, Vector slope, Vector& by_weights) {
  const Vector scaled = hn::Mul(active, slope);
  by_weights = hn::MulAdd(scaled, active, by_weights);
  return hn::IfThenElseZero(hn::Lt(active, hn::Set(Tag(), 1)), hn::Mul(hn::Add(scaled, scaled), weights));
}

// slopes: [examples], the loss's derivative by the output.
void backward(const ValueArrays<const float>& weights, Examples examples, const float* active,
              const float* slopes, const ValueArrays<float>& gradient) {
  const Tag d;
  const std::size_t hidden = weights.hidden_bias.size();
  for (std::size_t unit = 0; unit < hidden; unit += kLanes) {
    float* const column = &gradient.hidden_weights[column_of(unit)];
    const Vector our_weights = read(&weights.output_weights[unit]);
    const Vector their_weights = read(&weights.output_weights[hidden + unit]);
    Vector by_bias = hn::Zero(d), by_our_weights = hn::Zero(d), by_their_weights = hn::Zero(d);
    for (std::size_t i = 0; i < examples.size(); ++i, active += 2 * kLanes) {
      const Vector slope = hn::Set(d, slopes[i]);
      const Vector ours = through_units(read(active), our_weights, slope, by_our_weights);
      const Vector theirs = through_units(read(active + kLanes), their_weights, slope, by_their_weights);
      by_bias = hn::Add(by_bias, hn::Add(ours, theirs));
      for (const SparseBatch::Piece piece : examples[i].pieces) {
        add_to(column + piece.for_mover, ours);
        add_to(column + piece.for_other, theirs);
      }
    }
    add_to(&gradient.hidden_bias[unit], by_bias);
    add_to(&gradient.output_weights[unit], by_our_weights);
    add_to(&gradient.output_weights[hidden + unit], by_their_weights);
  }
}

}  // namespace

double value_loss_kernel(const ValueArrays<const float>& weights, Examples all,
                         const ValueArrays<float>* gradient) {
  Floats active(kChunk * 2 * weights.hidden_bias.size()), outputs(kChunk * kLanes), slopes(kChunk);
  double loss = 0;
  for (std::size_t first = 0; first < all.size(); first += kChunk) {
    const Examples examples = all.subspan(first, std::min(kChunk, all.size() - first));
    forward(weights, examples, active.data(), outputs.data());
    for (std::size_t i = 0; i < examples.size(); ++i) {
      const float output = hn::GetLane(hn::SumOfLanes(Tag(), read(&outputs[i * kLanes])));
      const float predicted = sigmoid(weights.output_bias[0] + output);
      const float error = predicted - examples[i].score_for_mover;
      loss += error * error;
      slopes[i] = 2 * error * predicted * (1 - predicted);
      if (gradient != nullptr) gradient->output_bias[0] += slopes[i];
    }
    if (gradient != nullptr) backward(weights, examples, active.data(), slopes.data(), *gradient);
  }
  return loss;
}

}  // namespace plypipe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe {

HWY_EXPORT(value_loss_kernel);

double value_loss(const ValueArrays<const float>& weights, std::span<const TensorRecord> examples,
                  const ValueArrays<float>* gradient) {
  const SparseBatch batch(examples, kTileUnits);
  return HWY_DYNAMIC_DISPATCH(value_loss_kernel)(weights, batch.examples(), gradient);
}

}  // namespace plypipe
#endif
