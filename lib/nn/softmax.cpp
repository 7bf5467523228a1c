#include "nn/softmax.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "nn/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/softmax.cpp"
#include <hwy/foreach_target.h>

#include "nn/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plypipe::nn::HWY_NAMESPACE {

float largest(const float* values, std::size_t size) {
  const hn::ScalableTag<float> d;
  auto most = Set(d, values[0]);
  std::size_t i = 0;
  for (; i + Lanes(d) <= size; i += Lanes(d)) most = Max(most, LoadU(d, values + i));
  float result = GetLane(MaxOfLanes(d, most));
  for (; i < size; ++i) result = std::max(result, values[i]);
  return result;
}

// `most` is the largest logit. Returns the sum of exp(logit - most).
float softmax_below(float* logits, std::size_t size, float most) {
  const float sum = sum_vectors(size, [=](auto d, std::size_t i) HWY_ATTR {
    const auto weight = Exp(d, LoadU(d, logits + i) - Set(d, most));
    StoreU(weight, d, logits + i);
    return weight;
  });
  each_vector(size, [logits, scale = 1 / sum](auto d, std::size_t i)
                        HWY_ATTR { StoreU(LoadU(d, logits + i) * Set(d, scale), d, logits + i); });
  return sum;
}

void causal_softmax(Matrix scores) {
  const hn::CappedTag<float, kSoftmaxPadding> d;
  for (std::size_t row = 0; row < scores.rows; ++row) {
    float* values = scores[row];
    const std::size_t seen = scores.columns - scores.rows + row + 1;
    const std::size_t last = (seen - 1) / Lanes(d) * Lanes(d), end = last + Lanes(d);
    StoreU(IfThenElse(FirstN(d, seen - last), LoadU(d, values + last), Set(d, -1e30F)), d, values + last);
    softmax_below(values, end, largest(values, end));
    for (std::size_t i = end; i < scores.stride; i += Lanes(d)) StoreU(Zero(d), d, values + i);
  }
}

void causal_softmax_backward(ConstMatrix probabilities, Matrix gradient) {
  const hn::CappedTag<float, kSoftmaxPadding> d;
  for (std::size_t row = 0; row < gradient.rows; ++row) {
    const float* p = probabilities[row];
    float* g = gradient[row];
    const std::size_t seen = gradient.columns - gradient.rows + row + 1;
    // The padding may hold anything, and NaN times 0 is not 0.
    const auto seen_part = [=](std::size_t i) HWY_ATTR {
      return IfThenElseZero(FirstN(d, std::min(seen - i, Lanes(d))), LoadU(d, g + i));
    };
    auto sums = Zero(d);
    for (std::size_t i = 0; i < seen; i += Lanes(d)) sums = MulAdd(LoadU(d, p + i), seen_part(i), sums);
    const auto mean = SumOfLanes(d, sums);
    for (std::size_t i = 0; i < gradient.stride; i += Lanes(d))
      StoreU(i < seen ? LoadU(d, p + i) * (seen_part(i) - mean) : Zero(d), d, g + i);
  }
}

}  // namespace plypipe::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::nn {

HWY_EXPORT(largest);
HWY_EXPORT(softmax_below);
HWY_EXPORT(causal_softmax);
HWY_EXPORT(causal_softmax_backward);

float softmax(std::span<float> logits) {
  const float most = HWY_DYNAMIC_DISPATCH(largest)(logits.data(), logits.size());
  return most + std::log(HWY_DYNAMIC_DISPATCH(softmax_below)(logits.data(), logits.size(), most));
}

void log_softmax(std::span<float> logits) {
  std::vector<float> spent(logits.begin(), logits.end());
  const float log_total = softmax(spent);
  for (float& logit : logits) logit -= log_total;
}

CrossEntropy cross_entropy(std::span<float> logits, std::size_t target) {
  const float most = HWY_DYNAMIC_DISPATCH(largest)(logits.data(), logits.size());
  const float shortfall = most - logits[target];
  const float sum = HWY_DYNAMIC_DISPATCH(softmax_below)(logits.data(), logits.size(), most);
  logits[target] -= 1;
  return {shortfall + std::log(sum), shortfall == 0};
}

void causal_softmax(Matrix scores) { HWY_DYNAMIC_DISPATCH(causal_softmax)(scores); }

void causal_softmax_backward(ConstMatrix probabilities, Matrix gradient) {
  HWY_DYNAMIC_DISPATCH(causal_softmax_backward)(probabilities, gradient);
}

std::size_t draw(std::span<const float> logits, double temperature, Random& random) {
  const std::size_t best = std::max_element(logits.begin(), logits.end()) - logits.begin();
  if (temperature == 0) return best;
  std::vector<double> weights(logits.size());
  double total = 0;
  for (std::size_t i = 0; i < logits.size(); ++i)
    total += weights[i] = std::exp((logits[i] - logits[best]) / temperature);
  double left = random.uniform() * total;
  for (std::size_t i = 0; i < logits.size(); ++i) {
    left -= weights[i];
    if (left < 0) return i;
  }
  return best;
}

}  // namespace plypipe::nn
#endif
