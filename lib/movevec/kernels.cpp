#include "movevec/kernels.hpp"

#include <array>

#include "nn/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "movevec/kernels.cpp"
#include <hwy/foreach_target.h>

// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace plypipe::movevec::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kRowUnit> d;

void learn_pair(float* word, std::span<float* const> targets, std::size_t row_size, float rate) {
  // First the products, and then in their place how far to move along each target.
  alignas(64) std::array<float, kMostTargets> steps{};
  for (std::size_t t = 0; t < targets.size(); ++t) {
    auto sums = Zero(d);
    for (std::size_t i = 0; i < row_size; i += Lanes(d))
      sums = MulAdd(Load(d, word + i), Load(d, targets[t] + i), sums);
    steps[t] = GetLane(SumOfLanes(d, sums));
  }
  for (std::size_t t = 0; t < targets.size(); t += Lanes(d)) {
    const auto product = Min(Max(Load(d, &steps[t]), Set(d, -30)), Set(d, 30));
    Store(Set(d, -rate) / (Set(d, 1) + hn::Exp(d, Neg(product))), d, &steps[t]);
  }
  steps[0] += rate;

  for (std::size_t i = 0; i < row_size; i += Lanes(d)) {
    const auto before = Load(d, word + i);
    auto after = before;
    for (std::size_t t = 0; t < targets.size(); ++t) {
      float* const place = targets[t] + i;
      const auto step = Set(d, steps[t]), target = Load(d, place);
      after = MulAdd(step, target, after);
      Store(MulAdd(step, before, target), d, place);
    }
    Store(after, d, word + i);
  }
}

}  // namespace plypipe::movevec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::movevec {

HWY_EXPORT(learn_pair);

void learn_pair(float* word, std::span<float* const> targets, std::size_t row_size, float rate) {
  HWY_DYNAMIC_DISPATCH(learn_pair)(word, targets, row_size, rate);
}

}  // namespace plypipe::movevec
#endif
