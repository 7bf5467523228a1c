#include "nn/set_attention.hpp"

#include <algorithm>
#include <array>

#include "nn/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/set_attention.cpp"
#include <hwy/foreach_target.h>

#include "nn/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plypipe::nn::HWY_NAMESPACE {

constexpr std::size_t kHead = SetAttention::kHeadWidth, kSet = SetAttention::kLargestSet;
constexpr float kScale = 0.1767766953F;  // One over the root of kHead.

using Vectors = hn::CappedTag<float, kSet>;  // So they divide both sizes.

template <class Body>
HWY_INLINE void each_whole_vector(std::size_t size, const Body& body) {
  for (std::size_t i = 0; i < size; i += Lanes(Vectors())) body(Vectors(), i);
}

HWY_INLINE float head_dot(const float* a, const float* b) {
  const Vectors d;
  auto sums = Zero(d);
  for (std::size_t i = 0; i < kHead; i += Lanes(d)) sums = MulAdd(LoadU(d, a + i), LoadU(d, b + i), sums);
  return GetLane(SumOfLanes(d, sums));
}

// out = the sum of the rows, each times its weight. The weights lie `step` apart.
HWY_INLINE void mix_rows(ConstMatrix rows, const float* weights, std::size_t step, float* out) {
  each_whole_vector(kHead, [=](auto d, std::size_t i) HWY_ATTR {
    auto sum = Zero(d);
    for (std::size_t row = 0; row < rows.rows; ++row)
      sum = MulAdd(Set(d, weights[row * step]), LoadU(d, rows[row] + i), sum);
    StoreU(sum, d, out + i);
  });
}

// One head's columns of one set's rows.
struct HeadOfSet {
  std::size_t first, size, head;

  template <class T>
  MatrixView<T> of(MatrixView<T> all, std::size_t offset = 0, std::size_t width = kHead) const {
    return all.some_rows(first, size).some_columns(offset + head * width, width);
  }
};

template <class Visit>
HWY_INLINE void each_head(std::span<const std::size_t> sizes, std::size_t width, const Visit& visit) {
  std::size_t first = 0;
  for (const std::size_t size : sizes) {
    for (std::size_t head = 0; head < width / kHead; ++head) visit(HeadOfSet{first, size, head});
    first += size;
  }
}

void attend_in_sets(ConstMatrix qkv, std::span<const std::size_t> sizes, Matrix probabilities, Matrix out) {
  each_head(sizes, out.columns, [=](HeadOfSet part) HWY_ATTR {
    const ConstMatrix q = part.of(qkv), k = part.of(qkv, out.columns), v = part.of(qkv, 2 * out.columns);
    const Matrix p = part.of(probabilities, 0, kSet);
    std::array<float, kSet> largest;
    for (std::size_t i = 0; i < part.size; ++i) {
      std::fill_n(p[i], kSet, 0.0F);
      for (std::size_t j = 0; j < part.size; ++j) p[i][j] = kScale * head_dot(q[i], k[j]);
      largest[i] = *std::max_element(p[i], p[i] + part.size);
    }
    for (std::size_t i = 0; i < part.size; ++i)
      each_whole_vector(kSet, [row = p[i], top = largest[i]](auto d, std::size_t j) HWY_ATTR {
        StoreU(Exp(d, Min(Max(LoadU(d, row + j) - Set(d, top), Set(d, -30)), Zero(d))), d, row + j);
      });
    for (std::size_t i = 0; i < part.size; ++i) {
      float total = 0;
      for (std::size_t j = 0; j < part.size; ++j) total += p[i][j];
      each_whole_vector(kSet, [row = p[i], share = 1 / total](auto d, std::size_t j)
                                  HWY_ATTR { StoreU(LoadU(d, row + j) * Set(d, share), d, row + j); });
      mix_rows(v, p[i], 1, part.of(out)[i]);
    }
  });
}

void attend_in_sets_backward(ConstMatrix qkv, std::span<const std::size_t> sizes, ConstMatrix probabilities,
                             ConstMatrix d_out, Matrix d_qkv) {
  const std::size_t width = d_out.columns;
  each_head(sizes, width, [=](HeadOfSet part) HWY_ATTR {
    const ConstMatrix q = part.of(qkv), k = part.of(qkv, width), v = part.of(qkv, 2 * width);
    const ConstMatrix p = part.of(probabilities, 0, kSet), d_mixed = part.of(d_out);
    std::array<float, kSet * kSet> d_scores;
    for (std::size_t i = 0; i < part.size; ++i) {
      float* row = &d_scores[i * kSet];
      float mean = 0;
      for (std::size_t j = 0; j < part.size; ++j) {
        row[j] = head_dot(d_mixed[i], v[j]);
        mean += row[j] * p[i][j];
      }
      for (std::size_t j = 0; j < part.size; ++j) row[j] = kScale * p[i][j] * (row[j] - mean);
    }
    for (std::size_t i = 0; i < part.size; ++i) {
      mix_rows(k, &d_scores[i * kSet], 1, part.of(d_qkv)[i]);
      mix_rows(q, &d_scores[i], kSet, part.of(d_qkv, width)[i]);
      mix_rows(d_mixed, p.data + i, p.stride, part.of(d_qkv, 2 * width)[i]);
    }
  });
}

}  // namespace plypipe::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::nn {

HWY_EXPORT(attend_in_sets);
HWY_EXPORT(attend_in_sets_backward);

void SetAttention::forward(ConstMatrix qkv, Packing sets, Dropout, Matrix out) {
  const Matrix probabilities = probabilities_.shaped(out.rows, out.columns / kHeadWidth * kLargestSet);
  HWY_DYNAMIC_DISPATCH(attend_in_sets)(qkv, sets.lengths, probabilities, out);
}

void SetAttention::backward(ConstMatrix qkv, Packing sets, Dropout, ConstMatrix d_out, Matrix d_qkv) {
  HWY_DYNAMIC_DISPATCH(attend_in_sets_backward)(qkv, sets.lengths, probabilities_.view(), d_out, d_qkv);
}

}  // namespace plypipe::nn
#endif
