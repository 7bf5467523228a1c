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

void merge_rows(float* base, std::span<float* const> copies, std::size_t row_size) {
  auto apart = Zero(d), together = Zero(d);  // Squared lengths: of the changes, and of their sum.
  for (std::size_t i = 0; i < row_size; i += Lanes(d)) {
    auto sum = Zero(d);
    for (const float* copy : copies) {
      const auto change = Load(d, copy + i) - Load(d, base + i);
      sum = sum + change;
      apart = MulAdd(change, change, apart);
    }
    together = MulAdd(sum, sum, together);
    Store(sum, d, copies[0] + i);
  }
  const float apart_sum = GetLane(SumOfLanes(d, apart)), together_sum = GetLane(SumOfLanes(d, together));
  const auto scale = Set(d, together_sum > apart_sum ? apart_sum / together_sum : 1);
  for (std::size_t i = 0; i < row_size; i += Lanes(d)) {
    const auto merged = MulAdd(Load(d, copies[0] + i), scale, Load(d, base + i));
    Store(merged, d, base + i);
    for (float* copy : copies) Store(merged, d, copy + i);
  }
}

}  // namespace plypipe::movevec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::movevec {

HWY_EXPORT(learn_pair);
HWY_EXPORT(merge_rows);

void learn_pair(float* word, std::span<float* const> targets, std::size_t row_size, float rate) {
  HWY_DYNAMIC_DISPATCH(learn_pair)(word, targets, row_size, rate);
}

void merge_rows(float* base, std::span<float* const> copies, std::size_t row_size) {
  HWY_DYNAMIC_DISPATCH(merge_rows)(base, copies, row_size);
}

}  // namespace plypipe::movevec
#endif
