#include "nn/quantised/table.hpp"

#include <array>
#include <limits>

#include "nn/quantised/linear.hpp"
#include "nn/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/quantised/table.cpp"
#include <hwy/foreach_target.h>

#include "nn/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plypipe::nn::HWY_NAMESPACE {

constexpr std::size_t kRowsAtOnce = 63;  // So many sum within 16 bits.

// So many columns stay in registers while the rows go by.
template <std::size_t kColumns>
HWY_INLINE void add_columns(MatrixView<const std::int16_t> table, std::span<const EmbeddingBags::Id> ids,
                            const float* steps, const float* in, float* out) {
  constexpr hn::CappedTag<std::int16_t, kBagColumns> kTag;
  constexpr std::size_t kLanes = MaxLanes(kTag);
  // GCC would compile the constructor of a std::array for another instruction set.
  hn::Vec<decltype(kTag)> sums[kColumns / kLanes];
  for (auto& sum : sums) sum = Zero(kTag);
  for (const EmbeddingBags::Id id : ids)
    for (std::size_t i = 0; i < kColumns / kLanes; ++i) sums[i] += LoadU(kTag, table[id] + i * kLanes);

  std::array<std::int16_t, kColumns> counts;
  for (std::size_t i = 0; i < kColumns / kLanes; ++i) StoreU(sums[i], kTag, &counts[i * kLanes]);
  const hn::CappedTag<float, kBagColumns> d;
  for (std::size_t i = 0; i < kColumns; i += Lanes(d)) {
    const auto count = PromoteTo(hn::RebindToSigned<decltype(d)>(),
                                 LoadU(hn::Rebind<std::int16_t, decltype(d)>(), &counts[i]));
    StoreU(MulAdd(ConvertTo(d, count), LoadU(d, steps + i), LoadU(d, in + i)), d, out + i);
  }
}

void add_quantised_sum(MatrixView<const std::int16_t> table, const float* steps,
                       std::span<const EmbeddingBags::Id> ids, const float* in, float* out) {
  constexpr std::size_t kWide = 4 * kBagColumns;
  std::size_t i = 0;
  for (; i + kWide <= table.columns; i += kWide)
    add_columns<kWide>(table.some_columns(i, kWide), ids, steps + i, in + i, out + i);
  for (; i < table.columns; i += kBagColumns)
    add_columns<kBagColumns>(table.some_columns(i, kBagColumns), ids, steps + i, in + i, out + i);
}

}  // namespace plypipe::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::nn {

HWY_EXPORT(add_quantised_sum);

using HWY_NAMESPACE::kRowsAtOnce;

QuantisedTable::QuantisedTable(ConstMatrix table) : values_(table.rows * table.columns) {
  constexpr int kLargest = std::numeric_limits<std::int16_t>::max() / kRowsAtOnce;
  steps_ = column_steps(table, kLargest);
  for (std::size_t row = 0; row < table.rows; ++row)
    for (std::size_t i = 0; i < table.columns; ++i)
      values_[row * table.columns + i] = static_cast<std::int16_t>(in_steps(table[row][i], steps_[i]));
}

void QuantisedTable::add_sums(const EmbeddingBags& bags, std::size_t first, ConstMatrix in,
                              Matrix out) const {
  const auto table = as_matrix(std::span(values_), steps_.size());
  for (std::size_t row = 0; row < out.rows; ++row) {
    std::span<const EmbeddingBags::Id> left = bags[first + row];
    const float* start = in[row];
    do {
      const auto some = left.first(std::min(left.size(), kRowsAtOnce));
      HWY_DYNAMIC_DISPATCH(add_quantised_sum)(table, steps_.data(), some, start, out[row]);
      left = left.subspan(some.size());
      start = out[row];
    } while (!left.empty());
  }
}

}  // namespace plypipe::nn
#endif
