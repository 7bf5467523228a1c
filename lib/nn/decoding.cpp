#include "nn/decoding.hpp"

#include <algorithm>
#include <cmath>

#include "nn/simd_targets.hpp"
#include "nn/softmax.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/decoding.cpp"
#include <hwy/foreach_target.h>

#include "nn/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plypipe::nn::HWY_NAMESPACE {

constexpr std::size_t kLine = kCacheLine / sizeof(float);

// Adds to `out` the products of kRows rows with one panel. The sums of two vectors a row stay in registers.
// Meanwhile it fetches `ahead`, a cache line for each column of `in`.
template <std::size_t kRows>
HWY_INLINE void multiply_tile(ConstMatrix in, const float* panel, const float* ahead, Matrix out) {
  constexpr std::size_t kPanel = PackedMatrix::kPanel;
  const hn::CappedTag<float, kPanel / 2> d;
  HWY_ALIGN float tile[kRows][kPanel];
  for (std::size_t column = 0; column < kPanel; column += 2 * Lanes(d)) {
    hn::Vec<decltype(d)> left[kRows], right[kRows];
#pragma GCC unroll 8
    for (std::size_t row = 0; row < kRows; ++row) left[row] = right[row] = Zero(d);
    for (std::size_t k = 0; k < in.columns; ++k) {
      __builtin_prefetch(ahead + k * kLine, 0, 2);
      const auto first = Load(d, panel + k * kPanel + column);
      const auto second = Load(d, panel + k * kPanel + column + Lanes(d));
#pragma GCC unroll 8
      for (std::size_t row = 0; row < kRows; ++row) {
        const auto factor = Set(d, in[row][k]);
        left[row] = MulAdd(factor, first, left[row]);
        right[row] = MulAdd(factor, second, right[row]);
      }
    }
#pragma GCC unroll 8
    for (std::size_t row = 0; row < kRows; ++row) {
      Store(left[row], d, tile[row] + column);
      Store(right[row], d, tile[row] + column + Lanes(d));
    }
  }
  for (std::size_t row = 0; row < kRows; ++row)
    each_vector(out.columns, [sums = &tile[row][0], to = out[row]](auto lanes, std::size_t i) HWY_ATTR {
      StoreU(LoadU(lanes, to + i) + LoadU(lanes, sums + i), lanes, to + i);
    });
}

// The weights of a model outgrow the caches, so the first two tiles each fetch a half of the next panel.
template <std::size_t kRows>
HWY_INLINE void multiply_tiles(ConstMatrix in, const float* panel, Matrix out, std::size_t row,
                               std::size_t tile) {
  for (; row + kRows <= in.rows; row += kRows, ++tile) {
    const float* ahead = panel + in.columns * (PackedMatrix::kPanel + tile % 2 * kLine);
    multiply_tile<kRows>(in.some_rows(row, kRows), panel, ahead, out.some_rows(row, kRows));
  }
  if constexpr (kRows > 1) multiply_tiles<kRows / 2>(in, panel, out, row, tile);
}

void multiply_panel(ConstMatrix in, const float* panel, Matrix out) {
  multiply_tiles<HWY_TARGET == HWY_AVX2 ? 6 : 8>(in, panel, out, 0, 0);  // It has half as many registers.
}

// scores: [heads, tokens]
void score_keys(const float* query, ConstMatrix keys, float scale, Matrix scores) {
  const std::size_t size = keys.columns / scores.rows;
  for (std::size_t token = 0; token < keys.rows; ++token) {
    const float* ahead = keys[std::min(token + 2, keys.rows - 1)];
    for (std::size_t i = 0; i < keys.stride; i += kLine)
      __builtin_prefetch(ahead + i, 0, 2);  // Its values too.
    for (std::size_t head = 0; head < scores.rows; ++head)
      scores[head][token] =
          scale * sum_vectors(size,
                              [q = query + head * size, k = keys[token] + head * size](auto d, std::size_t i)
                                  HWY_ATTR { return LoadU(d, q + i) * LoadU(d, k + i); });
  }
}

void add_values(ConstMatrix shares, ConstMatrix values, float* out) {
  const std::size_t size = values.columns / shares.rows;
  for (std::size_t token = 0; token < values.rows; ++token)
    for (std::size_t head = 0; head < shares.rows; ++head)
      each_vector(size, [share = shares[head][token], v = values[token] + head * size,
                         to = out + head * size](auto d, std::size_t i) HWY_ATTR {
        StoreU(MulAdd(Set(d, share), LoadU(d, v + i), LoadU(d, to + i)), d, to + i);
      });
}

}  // namespace plypipe::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::nn {

HWY_EXPORT(multiply_panel);
HWY_EXPORT(score_keys);
HWY_EXPORT(add_values);

PackedMatrix::PackedMatrix(Factor factor)
    : panels_(((factor.columns() + kPanel - 1) / kPanel + 1) * kPanel * factor.rows()) {
  for (std::size_t first = 0; first < factor.columns(); first += kPanel)
    for (std::size_t row = 0; row < factor.rows(); ++row)
      for (std::size_t column = first; column < std::min(first + kPanel, factor.columns()); ++column)
        panels_[first * factor.rows() + row * kPanel + column - first] =
            factor.transposed ? factor.matrix[column][row] : factor.matrix[row][column];
}

void PackedMatrix::multiply_add(ConstMatrix in, Matrix out) const {
  for (std::size_t first = 0; first < out.columns; first += kPanel) HWY_DYNAMIC_DISPATCH(multiply_panel)
  (in, &panels_[first * in.columns], out.some_columns(first, std::min(kPanel, out.columns - first)));
}

PackedArithmetic::PackedArithmetic(const Parameters& parameters) : weights(parameters.values()) {
  const std::vector<Parameter>& tensors = parameters.tensors();
  for (std::size_t i = 0; i < tensors.size(); ++i)
    if (tensors[i].role == Parameter::Role::Product)
      products_.emplace(tensors[i].slot.offset,
                        Product{PackedMatrix(as_matrix(parameters[tensors[i].slot], tensors[i].shape.back())),
                                parameters[tensors[i + 1].slot]});
}

void PackedArithmetic::linear(const Linear& layer, ConstMatrix in, Matrix out) const {
  const Product& product = products_.at(layer.slot().offset);
  copy(repeated_row(product.bias, out.rows), out);
  product.weight.multiply_add(in, out);
}

Matrix PackedArithmetic::add_linear(const Linear& layer, ConstMatrix in, Matrix stream, Dropout,
                                    Scratch&) const {
  const Product& product = products_.at(layer.slot().offset);
  add_to(repeated_row(product.bias, stream.rows), stream);
  product.weight.multiply_add(in, stream);
  return stream;
}

void attend(std::span<const float> query, ConstMatrix keys_values, std::size_t heads, Scratch& scores,
            std::span<float> out) {
  const std::size_t width = query.size(), head_size = width / heads;
  const float scale = 1 / std::sqrt(static_cast<float>(head_size));
  const Matrix shares = scores.shaped(heads, keys_values.rows);
  HWY_DYNAMIC_DISPATCH(score_keys)(query.data(), keys_values.some_columns(0, width), scale, shares);
  for (std::size_t head = 0; head < heads; ++head) softmax(shares.row(head));
  std::ranges::fill(out, 0);
  HWY_DYNAMIC_DISPATCH(add_values)(shares, keys_values.some_columns(width, width), out.data());
}

}  // namespace plypipe::nn
#endif
