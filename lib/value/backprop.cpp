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

constexpr std::size_t kLanes = hn::MaxLanes(Tag());

HWY_INLINE Vector read(const float* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void add_to(float* total, Vector values) {
  hn::StoreU(hn::Add(read(total), values), Tag(), total);
}

template <std::size_t kTileUnits, std::size_t kVectors = kTileUnits / kLanes>
void forward(const ValueArrays<const float>& weights, Tiles tiles, ExampleSpan examples, float* active,
             float* outputs) {
  const Tag d;
  const std::size_t hidden = weights.hidden_bias.size();
  std::fill_n(outputs, examples.size(), 0.0F);
  for (std::size_t first = tiles.first; first < tiles.end; first += kTileUnits) {
    const float* const tile = &weights.hidden_weights[first * tiles.architecture.features()];
    const float* const bias = &weights.hidden_bias[first];
    for (std::size_t i = 0; i < examples.size(); ++i, active += 2 * kTileUnits) {
      const float* const our_weights = &weights.output_weights[2 * hidden * examples[i].bucket + first];
      const float* const their_weights = our_weights + hidden;
      Vector ours[kVectors], theirs[kVectors];
      for (std::size_t v = 0; v < kVectors; ++v) ours[v] = theirs[v] = read(bias + v * kLanes);
      for (const SparseBatch::Piece piece : examples[i].pieces)
        for (std::size_t v = 0; v < kVectors; ++v) {
          ours[v] = hn::Add(ours[v], read(tile + piece.for_mover * kTileUnits + v * kLanes));
          theirs[v] = hn::Add(theirs[v], read(tile + piece.for_other * kTileUnits + v * kLanes));
        }
      Vector output = hn::Zero(d);
      for (std::size_t v = 0, at = 0; v < kVectors; ++v, at += kLanes) {
        const Vector our = hn::Clamp(ours[v], hn::Zero(d), hn::Set(d, 1));
        const Vector their = hn::Clamp(theirs[v], hn::Zero(d), hn::Set(d, 1));
        hn::StoreU(our, d, active + at);
        hn::StoreU(their, d, active + kTileUnits + at);
        output = hn::MulAdd(hn::Mul(our, our), read(our_weights + at),
                            hn::MulAdd(hn::Mul(their, their), read(their_weights + at), output));
      }
      outputs[i] += hn::GetLane(hn::SumOfLanes(d, output));
    }
  }
}

// Returns the loss's derivative by one side's sums, and adds that by its output weights to `by_weights`.
HWY_INLINE Vector through_units(Vector active, Vector weights, Vector slope, Vector& by_weights) {
  const Vector scaled = hn::Mul(active, slope);
  by_weights = hn::MulAdd(scaled, active, by_weights);
  return hn::IfThenElseZero(hn::Lt(active, hn::Set(Tag(), 1)), hn::Mul(hn::Add(scaled, scaled), weights));
}

template <std::size_t kTileUnits, std::size_t kVectors = kTileUnits / kLanes>
void backward(const ValueArrays<const float>& weights, Tiles tiles, ExampleSpan examples, const float* active,
              const float* slopes, const ValueArrays<float>& gradient) {
  const Tag d;
  const std::size_t hidden = weights.hidden_bias.size();
  for (std::size_t first = tiles.first; first < tiles.end; first += kTileUnits) {
    float* const tile = &gradient.hidden_weights[first * tiles.architecture.features()];
    Vector by_bias[kVectors], by_our_weights[kVectors], by_their_weights[kVectors];
    for (std::size_t v = 0; v < kVectors; ++v)
      by_bias[v] = by_our_weights[v] = by_their_weights[v] = hn::Zero(d);
    for (std::size_t i = 0; i < examples.size(); ++i, active += 2 * kTileUnits) {
      const std::size_t our_row = 2 * hidden * examples[i].bucket + first;
      const float* const our_weights = &weights.output_weights[our_row];
      const float* const their_weights = our_weights + hidden;
      const Vector slope = hn::Set(d, slopes[i]);
      Vector ours[kVectors], theirs[kVectors];
      for (std::size_t v = 0, at = 0; v < kVectors; ++v, at += kLanes) {
        ours[v] = through_units(read(active + at), read(our_weights + at), slope, by_our_weights[v]);
        theirs[v] = through_units(read(active + kTileUnits + at), read(their_weights + at), slope,
                                  by_their_weights[v]);
        by_bias[v] = hn::Add(by_bias[v], hn::Add(ours[v], theirs[v]));
      }
      for (const SparseBatch::Piece piece : examples[i].pieces) {
        for (std::size_t v = 0; v < kVectors; ++v)
          add_to(tile + piece.for_mover * kTileUnits + v * kLanes, ours[v]);
        for (std::size_t v = 0; v < kVectors; ++v)
          add_to(tile + piece.for_other * kTileUnits + v * kLanes, theirs[v]);
      }
      if (i + 1 < examples.size() && examples[i + 1].bucket == examples[i].bucket) continue;
      for (std::size_t v = 0; v < kVectors; ++v) {
        add_to(&gradient.output_weights[our_row + v * kLanes], by_our_weights[v]);
        add_to(&gradient.output_weights[our_row + hidden + v * kLanes], by_their_weights[v]);
        by_our_weights[v] = by_their_weights[v] = hn::Zero(d);
      }
    }
    for (std::size_t v = 0; v < kVectors; ++v) add_to(&gradient.hidden_bias[first + v * kLanes], by_bias[v]);
  }
}

}  // namespace

void forward_kernel(const ValueArrays<const float>& weights, Tiles tiles, ExampleSpan examples, float* active,
                    float* outputs) {
  (tiles.units == 64   ? forward<64>
   : tiles.units == 32 ? forward<32>
                       : forward<16>)(weights, tiles, examples, active, outputs);
}

void backward_kernel(const ValueArrays<const float>& weights, Tiles tiles, ExampleSpan examples,
                     const float* active, const float* slopes, const ValueArrays<float>& gradient) {
  (tiles.units == 64   ? backward<64>
   : tiles.units == 32 ? backward<32>
                       : backward<16>)(weights, tiles, examples, active, slopes, gradient);
}

}  // namespace plypipe::value::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::value {

HWY_EXPORT(forward_kernel);
HWY_EXPORT(backward_kernel);

void forward_tiles(const ValueArrays<const float>& weights, Tiles tiles, ExampleSpan examples, float* active,
                   float* outputs) {
  HWY_DYNAMIC_DISPATCH(forward_kernel)(weights, tiles, examples, active, outputs);
}

void backward_tiles(const ValueArrays<const float>& weights, Tiles tiles, ExampleSpan examples,
                    const float* active, const float* slopes, const ValueArrays<float>& gradient) {
  HWY_DYNAMIC_DISPATCH(backward_kernel)(weights, tiles, examples, active, slopes, gradient);
}

}  // namespace plypipe::value
#endif
