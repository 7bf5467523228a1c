#include "nn/elementwise.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "nn/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/elementwise.cpp"
#include <hwy/foreach_target.h>

#include "nn/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plypipe::nn::HWY_NAMESPACE {

void add_to(ConstMatrix from, Matrix to) {
  for (std::size_t row = 0; row < from.rows; ++row)
    each_vector(from.columns, [in = from[row], out = to[row]](auto d, std::size_t i)
                                  HWY_ATTR { StoreU(LoadU(d, out + i) + LoadU(d, in + i), d, out + i); });
}

void round_to_bfloat16(ConstMatrix from, std::uint16_t* to) {
  for (std::size_t row = 0; row < from.rows; ++row)
    each_vector(from.columns,
                [in = from[row], out = to + row * from.columns](auto d, std::size_t i) HWY_ATTR {
                  const hn::RebindToUnsigned<decltype(d)> du;
                  const hn::Rebind<std::uint16_t, decltype(d)> halves;
                  const auto bits = BitCast(du, LoadU(d, in + i));
                  const auto rounded = bits + Set(du, 0x7FFF) + And(hn::ShiftRight<16>(bits), Set(du, 1));
                  StoreU(TruncateTo(halves, hn::ShiftRight<16>(rounded)), halves, out + i);
                });
}

// With u = a x + b x^3, GELU is x (1 + tanh(u / 2)) / 2, which equals x sigmoid(u).
constexpr float kA = 1.5957691216F, kB = kA * 0.044715F;

template <class D>
HWY_INLINE hn::Vec<D> gelu_gate(D d, hn::Vec<D> x) {
  const auto minus_u = x * MulAdd(x * x, Set(d, -kB), Set(d, -kA));
  return Set(d, 1) / (Set(d, 1) + Exp(d, Min(minus_u, Set(d, 80))));
}

void gelu(Matrix values) {
  for (std::size_t row = 0; row < values.rows; ++row)
    each_vector(values.columns, [value = values[row]](auto d, std::size_t i) HWY_ATTR {
      const auto x = LoadU(d, value + i);
      StoreU(x * gelu_gate(d, x), d, value + i);
    });
}

void gelu_and_slopes(Matrix values, Matrix slopes) {
  for (std::size_t row = 0; row < values.rows; ++row)
    each_vector(values.columns, [value = values[row], slope = slopes[row]](auto d, std::size_t i) HWY_ATTR {
      const auto x = LoadU(d, value + i), gate = gelu_gate(d, x), y = x * gate;
      StoreU(y, d, value + i);
      StoreU(MulAdd(y * (Set(d, 1) - gate), MulAdd(x * x, Set(d, 3 * kB), Set(d, kA)), gate), d, slope + i);
    });
}

void gelu_backward(ConstMatrix slopes, Matrix gradient) {
  for (std::size_t row = 0; row < slopes.rows; ++row)
    each_vector(slopes.columns, [slope = slopes[row], out = gradient[row]](auto d, std::size_t i) HWY_ATTR {
      StoreU(LoadU(d, out + i) * LoadU(d, slope + i), d, out + i);
    });
}

// Each element's fate is MurmurHash3's finaliser of its place, so it is the same for any vector width.
void drop(Dropout dropout, Matrix values) {
  const auto threshold = static_cast<std::uint32_t>(dropout.rate * 0x1p32);
  const float scale = 1 / (1 - dropout.rate);
  Random starts(Seed{dropout.key});
  for (std::size_t row = 0; row < values.rows; ++row) {
    const auto start = static_cast<std::uint32_t>(starts.bits());
    each_vector(values.columns, [=, value = values[row]](auto d, std::size_t i) HWY_ATTR {
      const hn::RebindToUnsigned<decltype(d)> du;
      auto bits = Iota(du, 0) + Set(du, static_cast<std::uint32_t>(start + i));
      bits = Xor(bits, hn::ShiftRight<16>(bits)) * Set(du, 0x85ebca6b);
      bits = Xor(bits, hn::ShiftRight<13>(bits)) * Set(du, 0xc2b2ae35);
      const auto dropped = RebindMask(d, Lt(bits, Set(du, threshold)));
      StoreU(IfThenZeroElse(dropped, LoadU(d, value + i) * Set(d, scale)), d, value + i);
    });
  }
}

}  // namespace plypipe::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::nn {

HWY_EXPORT(add_to);
HWY_EXPORT(round_to_bfloat16);
HWY_EXPORT(gelu);
HWY_EXPORT(gelu_and_slopes);
HWY_EXPORT(gelu_backward);
HWY_EXPORT(drop);

void copy(ConstMatrix from, Matrix to) {
  for (std::size_t row = 0; row < from.rows; ++row) std::copy_n(from[row], from.columns, to[row]);
}

void add_to(ConstMatrix from, Matrix to) { HWY_DYNAMIC_DISPATCH(add_to)(from, to); }

void add_rows_to(ConstMatrix from, std::span<float> sums) { add_to(from, repeated_row(sums, from.rows)); }

void round_to_bfloat16(ConstMatrix from, std::uint16_t* to) {
  HWY_DYNAMIC_DISPATCH(round_to_bfloat16)(from, to);
}

void gelu(Matrix values) { HWY_DYNAMIC_DISPATCH(gelu)(values); }

void gelu(Matrix values, Matrix slopes) { HWY_DYNAMIC_DISPATCH(gelu_and_slopes)(values, slopes); }

void gelu_backward(ConstMatrix slopes, Matrix gradient) {
  HWY_DYNAMIC_DISPATCH(gelu_backward)(slopes, gradient);
}

Dropout Dropout::part(std::uint64_t number) const { return {rate, Random(Seed{key}, number + 1).bits()}; }

void Dropout::apply(Matrix values) const {
  if (rate > 0) HWY_DYNAMIC_DISPATCH(drop)(*this, values);
}

}  // namespace plypipe::nn
#endif
