#include "nn/readout.hpp"

#include "nn/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/readout.cpp"
#include <hwy/foreach_target.h>

#include "nn/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plypipe::nn::HWY_NAMESPACE {

void read_out(const float* weight, ConstMatrix in, float* out) {
  for (std::size_t row = 0; row < in.rows; ++row)
    out[row] = sum_vectors(in.columns, [=, x = in[row]](auto d, std::size_t i) HWY_ATTR {
      return Max(LoadU(d, x + i), Zero(d)) * LoadU(d, weight + i);
    });
}

void read_out_backward(const float* weight, ConstMatrix in, const float* d_out, Matrix d_in,
                       float* d_weight) {
  for (std::size_t row = 0; row < in.rows; ++row)
    each_vector(in.columns, [=, d_y = d_out[row]](auto d, std::size_t i) HWY_ATTR {
      const auto x = LoadU(d, in[row] + i);
      const auto passed = IfThenElseZero(Gt(x, Zero(d)), Set(d, d_y));
      StoreU(MulAdd(passed, x, LoadU(d, d_weight + i)), d, d_weight + i);
      StoreU(passed * LoadU(d, weight + i), d, d_in[row] + i);
    });
}

}  // namespace plypipe::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::nn {

HWY_EXPORT(read_out);
HWY_EXPORT(read_out_backward);

void Readout::forward(std::span<const float> weights, ConstMatrix in, std::span<float> out) const {
  HWY_DYNAMIC_DISPATCH(read_out)(weight_.in(weights).data(), in, out.data());
}

void Readout::backward(std::span<const float> weights, ConstMatrix in, std::span<const float> d_out,
                       Matrix d_in, std::span<float> gradient) const {
  HWY_DYNAMIC_DISPATCH(read_out_backward)
  (weight_.in(weights).data(), in, d_out.data(), d_in, weight_.in(gradient).data());
}

}  // namespace plypipe::nn
#endif
