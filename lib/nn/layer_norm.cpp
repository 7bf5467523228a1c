#include "nn/layer_norm.hpp"

#include <cmath>

#include "nn/elementwise.hpp"
#include "nn/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/layer_norm.cpp"
#include <hwy/foreach_target.h>

#include "nn/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plypipe::nn::HWY_NAMESPACE {

// A row with its mean and spread. The backward pass works them out again, while the row is in the cache.
class Standardised {
 public:
  Standardised(const float* row, std::size_t width, float epsilon) : row_(row) {
    mean_ = sum_vectors(width, [row](auto d, std::size_t i) HWY_ATTR { return LoadU(d, row + i); }) / width;
    const float squares = sum_vectors(width, [row, mean = mean_](auto d, std::size_t i) HWY_ATTR {
      const auto centred = LoadU(d, row + i) - Set(d, mean);
      return centred * centred;
    });
    scale_ = 1 / std::sqrt(squares / width + epsilon);
  }

  float scale() const { return scale_; }

  template <class D>
  HWY_INLINE hn::Vec<D> at(D d, std::size_t i) const {
    return (LoadU(d, row_ + i) - Set(d, mean_)) * Set(d, scale_);
  }

 private:
  const float* row_;
  float mean_, scale_;
};

void normalise(ConstMatrix in, const float* scale, const float* shift, float epsilon, Matrix out) {
  for (std::size_t row = 0; row < in.rows; ++row) {
    const Standardised x(in[row], in.columns, epsilon);
    each_vector(in.columns, [=, y = out[row]](auto d, std::size_t i) HWY_ATTR {
      StoreU(MulAdd(x.at(d, i), LoadU(d, scale + i), LoadU(d, shift + i)), d, y + i);
    });
  }
}

void normalise_backward(ConstMatrix in, const float* scale, float epsilon, ConstMatrix d_out, Matrix d_in,
                        float* d_scale) {
  const std::size_t width = in.columns;
  for (std::size_t row = 0; row < in.rows; ++row) {
    const Standardised x(in[row], width, epsilon);
    const float* d_y = d_out[row];
    const auto d_x = [=](auto d, std::size_t i) HWY_ATTR { return LoadU(d, d_y + i) * LoadU(d, scale + i); };
    // A shift of the whole row, or a stretch, changes nothing; so those parts of the gradient are taken out.
    const float shift = sum_vectors(width, d_x) / width;
    const float stretch =
        sum_vectors(width, [=](auto d, std::size_t i) HWY_ATTR { return d_x(d, i) * x.at(d, i); }) / width;
    each_vector(width, [=, out = d_in[row]](auto d, std::size_t i) HWY_ATTR {
      const auto rest = NegMulAdd(x.at(d, i), Set(d, stretch), d_x(d, i) - Set(d, shift));
      StoreU(MulAdd(rest, Set(d, x.scale()), LoadU(d, out + i)), d, out + i);
      StoreU(MulAdd(LoadU(d, d_y + i), x.at(d, i), LoadU(d, d_scale + i)), d, d_scale + i);
    });
  }
}

}  // namespace plypipe::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::nn {

HWY_EXPORT(normalise);
HWY_EXPORT(normalise_backward);

LayerNorm::LayerNorm(Parameters& parameters, const std::string& name, std::size_t width, float epsilon)
    : scale_(parameters.add({.name = name + ".weight", .shape = {width}, .mean = 1, .decays = false})),
      shift_(parameters.add({.name = name + ".bias", .shape = {width}, .decays = false})),
      epsilon_(epsilon) {}

void LayerNorm::forward(std::span<const float> weights, ConstMatrix in, Matrix out) const {
  HWY_DYNAMIC_DISPATCH(normalise)(in, scale_.in(weights).data(), shift_.in(weights).data(), epsilon_, out);
}

void LayerNorm::backward(std::span<const float> weights, ConstMatrix in, ConstMatrix d_out, Matrix d_in,
                         std::span<float> gradient) const {
  add_rows_to(d_out, shift_.in(gradient));
  HWY_DYNAMIC_DISPATCH(normalise_backward)
  (in, scale_.in(weights).data(), epsilon_, d_out, d_in, scale_.in(gradient).data());
}

}  // namespace plypipe::nn
#endif
