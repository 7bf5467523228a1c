#include "train/adamw.hpp"

#include "nn/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/adamw.cpp"
#include <hwy/foreach_target.h>

#include "nn/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plypipe::train::HWY_NAMESPACE {

using nn::HWY_NAMESPACE::each_vector;
using nn::HWY_NAMESPACE::sum_vectors;

void adamw_update(AdamWStep step, float* weights, float* gradient, float* mean, float* variance,
                  std::size_t size) {
  each_vector(size, [=](auto d, std::size_t i) HWY_ATTR {
    const auto g = LoadU(d, gradient + i) * Set(d, step.gradient_scale);
    const auto m = MulAdd(LoadU(d, mean + i) - g, Set(d, step.beta1), g);
    const auto v = MulAdd(LoadU(d, variance + i) - g * g, Set(d, step.beta2), g * g);
    const auto change = m / (Sqrt(v * Set(d, step.variance_scale)) + Set(d, step.epsilon));
    const auto w = NegMulAdd(change, Set(d, step.step_size), LoadU(d, weights + i) * Set(d, step.kept));
    StoreU(Min(Max(w, Set(d, -step.limit)), Set(d, step.limit)), d, weights + i);
    StoreU(m, d, mean + i);
    StoreU(v, d, variance + i);
    StoreU(Zero(d), d, gradient + i);
  });
}

void drain_into(float* from, float* to, std::size_t size) {
  each_vector(size, [=](auto d, std::size_t i) HWY_ATTR {
    StoreU(LoadU(d, to + i) + LoadU(d, from + i), d, to + i);
    StoreU(Zero(d), d, from + i);
  });
}

float sum_of_squares(const float* values, std::size_t size) {
  return sum_vectors(size, [=](auto d, std::size_t i) HWY_ATTR {
    const auto value = LoadU(d, values + i);
    return value * value;
  });
}

}  // namespace plypipe::train::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::train {

HWY_EXPORT(adamw_update);
HWY_EXPORT(drain_into);
HWY_EXPORT(sum_of_squares);

void adamw_update(const AdamWStep& step, float* weights, float* gradient, float* mean, float* variance,
                  std::size_t size) {
  HWY_DYNAMIC_DISPATCH(adamw_update)(step, weights, gradient, mean, variance, size);
}

void drain_into(float* from, float* to, std::size_t size) {
  HWY_DYNAMIC_DISPATCH(drain_into)(from, to, size);
}

float sum_of_squares(const float* values, std::size_t size) {
  return HWY_DYNAMIC_DISPATCH(sum_of_squares)(values, size);
}

}  // namespace plypipe::train
#endif
