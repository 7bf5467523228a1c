#include "value/quantised_kernels.hpp"

#include <algorithm>

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "value/quantised_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace plypipe::value::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Shorts = hn::CappedTag<std::int16_t, 32>;

// A quiet move and a capture, which are nearly all the calls, get loops without inner loops.
template <bool kCapture>
void move_piece(const std::int16_t* in, WeightRows added, WeightRows removed, std::size_t width,
                std::int16_t* HWY_RESTRICT out) {
  const Shorts d;
  const std::int16_t *arrives = added[0], *first = removed.front(), *second = removed.back();
  for (std::size_t i = 0; i < width; i += hn::Lanes(d)) {
    auto sum = hn::Sub(hn::Add(hn::LoadU(d, in + i), hn::LoadU(d, arrives + i)), hn::LoadU(d, first + i));
    if (kCapture) sum = hn::Sub(sum, hn::LoadU(d, second + i));
    hn::StoreU(sum, d, out + i);
  }
}

void sum_integer_rows(const std::int16_t* in, WeightRows added, WeightRows removed, std::size_t width,
                      std::int16_t* out) {
  if (added.size() == 1 && removed.size() == 1) return move_piece<false>(in, added, removed, width, out);
  if (added.size() == 1 && removed.size() == 2) return move_piece<true>(in, added, removed, width, out);
  const Shorts d;
  for (std::size_t i = 0; i < width; i += hn::Lanes(d)) {
    auto sum = hn::LoadU(d, in + i);
    for (const std::int16_t* row : removed) sum = hn::Sub(sum, hn::LoadU(d, row + i));
    for (const std::int16_t* row : added) sum = hn::Add(sum, hn::LoadU(d, row + i));
    hn::StoreU(sum, d, out + i);
  }
}

std::int64_t dot_integer_activations(const std::int16_t* sums, const std::int16_t* weights,
                                     std::size_t width) {
  constexpr std::size_t kBlock = 256;  // So many of the largest products sum within an int32.
  const Shorts d;
  const hn::CappedTag<std::int32_t, 16> wide;
  std::int64_t total = 0;
  for (std::size_t start = 0; start < width; start += kBlock) {
    auto even = hn::Zero(wide), odd = hn::Zero(wide);
    for (std::size_t i = start; i < std::min(width, start + kBlock); i += hn::Lanes(d)) {
      const auto active = hn::Min(hn::Max(hn::LoadU(d, sums + i), hn::Zero(d)), hn::Set(d, kActivationOne));
      even =
          hn::ReorderWidenMulAccumulate(wide, hn::Mul(active, hn::LoadU(d, weights + i)), active, even, odd);
    }
    total += hn::GetLane(hn::SumOfLanes(wide, hn::Add(even, odd)));
  }
  return total;
}

}  // namespace plypipe::value::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::value {

HWY_EXPORT(sum_integer_rows);
HWY_EXPORT(dot_integer_activations);

void sum_rows(const std::int16_t* in, WeightRows added, WeightRows removed, std::size_t width,
              std::int16_t* out) {
  HWY_DYNAMIC_DISPATCH(sum_integer_rows)(in, added, removed, width, out);
}

std::int64_t dot_activated(const std::int16_t* sums, const std::int16_t* weights, std::size_t width) {
  return HWY_DYNAMIC_DISPATCH(dot_integer_activations)(sums, weights, width);
}

}  // namespace plypipe::value
#endif
