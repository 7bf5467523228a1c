// Helpers for Highway kernels. The guard lets this file in once for each instruction set.
#if defined(PLYPIPE_NN_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLYPIPE_NN_SIMD_INL
#undef PLYPIPE_NN_SIMD_INL
#else
#define PLYPIPE_NN_SIMD_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace plypipe::nn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Covers [0, size) with calls body(d, i): whole vectors first, then single lanes. `d` is Highway's tag.
template <class Body>
HWY_INLINE void each_vector(std::size_t size, const Body& body) {
  const hn::ScalableTag<float> whole;
  std::size_t i = 0;
  for (; i + hn::Lanes(whole) <= size; i += hn::Lanes(whole)) body(whole, i);
  for (; i < size; ++i) body(hn::CappedTag<float, 1>(), i);
}

// The same for a body that returns a vector; the result is the sum of all their lanes.
template <class Body>
HWY_INLINE float sum_vectors(std::size_t size, const Body& body) {
  const hn::ScalableTag<float> whole;
  auto sums = hn::Zero(whole);
  std::size_t i = 0;
  for (; i + hn::Lanes(whole) <= size; i += hn::Lanes(whole)) sums = hn::Add(sums, body(whole, i));
  float sum = hn::GetLane(hn::SumOfLanes(whole, sums));
  for (; i < size; ++i) sum += hn::GetLane(body(hn::CappedTag<float, 1>(), i));
  return sum;
}

}  // namespace plypipe::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
