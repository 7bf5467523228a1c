#include "value/backprop.hpp"

#include <algorithm>

#include "nn/matrix.hpp"
#include "nn/simd_targets.hpp"
#include "value/examples.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "value/backprop.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace plypipe::value::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;
using Examples = std::span<const SparseBatch::Example>;

constexpr std::size_t kLanes = hn::MaxLanes(Tag());
constexpr std::size_t kChunk = 256;  // Examples whose hidden units are kept between the two passes.

HWY_INLINE Vector read(const float* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void add_to(float* total, Vector values) {
  hn::StoreU(hn::Add(read(total), values), Tag(), total);
}

// active: [hidden / kTileUnits, examples, 2, kTileUnits], set to the clamped sums.
// outputs: [examples, kLanes], whose lanes are set to add up to the output without its bias.
template <std::size_t kTileUnits, std::size_t kVectors = kTileUnits / kLanes>
void forward(const ValueArrays<const float>& weights, Examples examples, float* active, float* outputs) {
  const Tag d;
  const std::size_t hidden = weights.hidden_bias.size();
  std::fill_n(outputs, examples.size() * kLanes, 0.0F);
  for (std::size_t first = 0; first < hidden; first += kTileUnits) {
    const float* const tile = &weights.hidden_weights[first * kFeatureCount];
    const float* const bias = &weights.hidden_bias[first];
    const float* const our_weights = &weights.output_weights[first];
    const float* const their_weights = our_weights + hidden;
    for (std::size_t i = 0; i < examples.size(); ++i, active += 2 * kTileUnits) {
      Vector ours[kVectors], theirs[kVectors];
      for (std::size_t v = 0; v < kVectors; ++v) ours[v] = theirs[v] = read(bias + v * kLanes);
      for (const SparseBatch::Piece piece : examples[i].pieces)
        for (std::size_t v = 0; v < kVectors; ++v) {
          ours[v] = hn::Add(ours[v], read(tile + piece.for_mover + v * kLanes));
          theirs[v] = hn::Add(theirs[v], read(tile + piece.for_other + v * kLanes));
        }
      for (std::size_t v = 0, at = 0; v < kVectors; ++v, at += kLanes) {
        const Vector our = hn::Clamp(ours[v], hn::Zero(d), hn::Set(d, 1));
        const Vector their = hn::Clamp(theirs[v], hn::Zero(d), hn::Set(d, 1));
        hn::StoreU(our, d, active + at);
        hn::StoreU(their, d, active + kTileUnits + at);
        add_to(outputs + i * kLanes, hn::MulAdd(hn::Mul(our, our), read(our_weights + at),
                                                hn::Mul(hn::Mul(their, their), read(their_weights + at))));
      }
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
template <std::size_t kTileUnits, std::size_t kVectors = kTileUnits / kLanes>
void backward(const ValueArrays<const float>& weights, Examples examples, const float* active,
              const float* slopes, const ValueArrays<float>& gradient) {
  const Tag d;
  const std::size_t hidden = weights.hidden_bias.size();
  for (std::size_t first = 0; first < hidden; first += kTileUnits) {
    float* const tile = &gradient.hidden_weights[first * kFeatureCount];
    const float* const our_weights = &weights.output_weights[first];
    const float* const their_weights = our_weights + hidden;
    Vector by_bias[kVectors], by_our_weights[kVectors], by_their_weights[kVectors];
    for (std::size_t v = 0; v < kVectors; ++v)
      by_bias[v] = by_our_weights[v] = by_their_weights[v] = hn::Zero(d);
    for (std::size_t i = 0; i < examples.size(); ++i, active += 2 * kTileUnits) {
      const Vector slope = hn::Set(d, slopes[i]);
      Vector ours[kVectors], theirs[kVectors];
      for (std::size_t v = 0, at = 0; v < kVectors; ++v, at += kLanes) {
        ours[v] = through_units(read(active + at), read(our_weights + at), slope, by_our_weights[v]);
        theirs[v] = through_units(read(active + kTileUnits + at), read(their_weights + at), slope,
                                  by_their_weights[v]);
        by_bias[v] = hn::Add(by_bias[v], hn::Add(ours[v], theirs[v]));
      }
      for (const SparseBatch::Piece piece : examples[i].pieces) {
        for (std::size_t v = 0; v < kVectors; ++v) add_to(tile + piece.for_mover + v * kLanes, ours[v]);
        for (std::size_t v = 0; v < kVectors; ++v) add_to(tile + piece.for_other + v * kLanes, theirs[v]);
      }
    }
    for (std::size_t v = 0, unit = first; v < kVectors; ++v, unit += kLanes) {
      add_to(&gradient.hidden_bias[unit], by_bias[v]);
      add_to(&gradient.output_weights[unit], by_our_weights[v]);
      add_to(&gradient.output_weights[hidden + unit], by_their_weights[v]);
    }
  }
}

template <std::size_t kTileUnits>
double loss_by_tiles(const ValueArrays<const float>& weights, Examples all,
                     const ValueArrays<float>* gradient) {
  nn::Floats active(kChunk * 2 * weights.hidden_bias.size()), outputs(kChunk * kLanes), slopes(kChunk);
  double loss = 0;
  for (std::size_t first = 0; first < all.size(); first += kChunk) {
    const Examples examples = all.subspan(first, std::min(kChunk, all.size() - first));
    forward<kTileUnits>(weights, examples, active.data(), outputs.data());
    for (std::size_t i = 0; i < examples.size(); ++i) {
      const float output = hn::GetLane(hn::SumOfLanes(Tag(), read(&outputs[i * kLanes])));
      const float predicted = sigmoid(weights.output_bias[0] + output);
      const float error = predicted - examples[i].score_for_mover;
      loss += error * error;
      slopes[i] = 2 * error * predicted * (1 - predicted);
      if (gradient != nullptr) gradient->output_bias[0] += slopes[i];
    }
    if (gradient != nullptr) backward<kTileUnits>(weights, examples, active.data(), slopes.data(), *gradient);
  }
  return loss;
}

}  // namespace

double value_loss_kernel(const ValueArrays<const float>& weights, Examples all,
                         const ValueArrays<float>* gradient) {
  return tile_units(weights.hidden_bias.size()) == 64 ? loss_by_tiles<64>(weights, all, gradient)
                                                      : loss_by_tiles<32>(weights, all, gradient);
}

}  // namespace plypipe::value::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::value {

HWY_EXPORT(value_loss_kernel);

double value_loss(const ValueArrays<const float>& weights, std::span<const tensors::TensorRecord> examples,
                  const ValueArrays<float>* gradient) {
  const SparseBatch batch(examples, tile_units(weights.hidden_bias.size()));
  return HWY_DYNAMIC_DISPATCH(value_loss_kernel)(weights, batch.examples(), gradient);
}

}  // namespace plypipe::value
#endif
