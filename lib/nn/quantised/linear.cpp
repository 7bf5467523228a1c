#include "nn/quantised/linear.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "nn/elementwise.hpp"
#include "nn/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/quantised/linear.cpp"
#include <hwy/foreach_target.h>

#include "nn/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plypipe::nn::HWY_NAMESPACE {

constexpr std::size_t kBlockInputs = 128, kPanel = 16, kTileRows = 4;
// Two products must sum within 16 bits even with the inputs made unsigned.
constexpr int kLargestInput = 127, kLargestWeight = 64, kInputZero = 128;
// So must a whole block's, which are at most the product of the two vectors' lengths. The root of 2^15 is
// 181, and rounding adds under 6 to a length.
constexpr float kLongest = 175;

using Sums = hn::CappedTag<std::int32_t, kPanel / 2>;
using Reals = hn::RebindToFloat<Sums>;

// The weights lie in panels of columns, and within those the four for each four inputs are neighbours.
constexpr std::size_t weight_index(std::size_t input, std::size_t column, std::size_t inputs) {
  return (column / kPanel * inputs + input / 4 * 4) * kPanel + column % kPanel * 4 + input % 4;
}

void round_rows(ConstMatrix in, MatrixView<std::uint8_t> out, float* steps) {
  const Reals d;
  const hn::Rebind<std::uint8_t, Reals> bytes;
  for (std::size_t row = 0; row < in.rows; ++row) {
    auto sizes = Set(d, kLeastRange), squares = Zero(d);
    for (std::size_t i = 0; i < in.columns; i += Lanes(d)) {
      const auto x = LoadU(d, in[row] + i);
      sizes = Max(sizes, Abs(x));
      squares += x * x;
    }
    steps[row] = GetLane(Max(MaxOfLanes(d, sizes) * Set(d, 1.0F / kLargestInput),
                             Sqrt(SumOfLanes(d, squares)) * Set(d, 1 / kLongest)));
  }
  for (std::size_t row = 0; row < in.rows; ++row) {
    const float* from = in[row];
    std::uint8_t* to = out[row];
    const auto scale = Set(d, 1 / steps[row]);
    for (std::size_t i = 0; i < in.columns; i += Lanes(d))
      StoreU(DemoteTo(bytes, NearestInt(MulAdd(LoadU(d, from + i), scale, Set(d, kInputZero)))), bytes,
             to + i);
  }
}

// Sums for one vector of columns. Only their lowest 16 bits are right.
class Accumulator {
 public:
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  HWY_INLINE void clear() { halves_ = Zero(Halves()); }
  // Highway 1.0.3 has no name for this instruction.
  HWY_INLINE void add(const std::uint8_t* four_inputs, const std::int8_t* weights) {
    std::int32_t four = 0;
    std::memcpy(&four, four_inputs, sizeof four);
    halves_ += hn::Vec<Halves>{
        _mm256_maddubs_epi16(Set(Sums(), four).raw, LoadU(hn::Full256<std::int8_t>(), weights).raw)};
  }
  HWY_INLINE hn::Vec<Sums> sums() const {
    return BitCast(Sums(), halves_) + hn::ShiftRight<16>(BitCast(Sums(), halves_));
  }

 private:
  using Halves = hn::Repartition<std::int16_t, Sums>;
  hn::Vec<Halves> halves_;
#else
  // GCC would compile an implicit constructor for another instruction set.
  Accumulator() : sums_(Zero(Sums())) {}
  HWY_INLINE void clear() { sums_ = Zero(Sums()); }
  HWY_INLINE void add(const std::uint8_t* four_inputs, const std::int8_t* weights) {
    const auto four = LoadU(Sums(), reinterpret_cast<const std::int32_t*>(weights));
    for (int i = 0; i < 4; ++i)
      sums_ += Set(Sums(), four_inputs[i]) * hn::ShiftRight<24>(ShiftLeftSame(four, 24 - 8 * i));
  }
  HWY_INLINE hn::Vec<Sums> sums() const { return sums_; }

 private:
  hn::Vec<Sums> sums_;
#endif
};

using Tile = std::array<std::array<Accumulator, 2>, kTileRows>;

// The products of kTileRows rows with two vectors of columns, which all stay in registers.
HWY_INLINE Tile multiply_tile(const std::uint8_t* rows, const std::int8_t* panel, std::size_t inputs) {
  Tile tile;
  for (auto& row : tile)
    for (Accumulator& accumulator : row) accumulator.clear();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < inputs; i += 4)
    for (std::size_t row = 0; row < kTileRows; ++row)
      for (std::size_t half = 0; half < 2; ++half)
        tile[row][half].add(rows + row * kBlockInputs + i, panel + i * kPanel + half * 4 * Lanes(Sums()));
  return tile;
}

// `in` has spare rows up to a whole tile.
void multiply_block(const std::uint8_t* in, const float* row_steps, const QuantisedLinear::Block& block,
                    ConstMatrix start, Matrix out) {
  const Reals d;
  const float* column_steps = block.steps.data();
  const std::int32_t* excess = block.excess.data();
  for (std::size_t column = 0; column < out.columns; column += 2 * Lanes(d)) {
    const std::int8_t* panel = &block.weights[weight_index(0, column, block.inputs)];
    for (std::size_t first = 0; first < out.rows; first += kTileRows) {
      const Tile tile = multiply_tile(in + first * kBlockInputs, panel, block.inputs);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < kTileRows; ++i) {
        const std::size_t row = first + i;
        if (row == out.rows) break;
        for (std::size_t half = 0; half < 2; ++half) {
          const std::size_t at = column + half * Lanes(d);
          const auto sums =
              hn::ShiftRight<16>(hn::ShiftLeft<16>(tile[i][half].sums() - LoadU(Sums(), excess + at)));
          const auto step = Set(d, row_steps[row]) * LoadU(d, column_steps + at);
          StoreU(MulAdd(ConvertTo(d, sums), step, LoadU(d, start[row] + at)), d, out[row] + at);
        }
      }
    }
  }
}

}  // namespace plypipe::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::nn {

HWY_EXPORT(round_rows);
HWY_EXPORT(multiply_block);

namespace {

namespace layout = HWY_NAMESPACE;

QuantisedLinear::Block quantised_block(ConstMatrix all, std::size_t first) {
  const ConstMatrix weight = all.some_rows(first, std::min(layout::kBlockInputs, all.rows - first));
  QuantisedLinear::Block block{.first_input = first,
                               .inputs = weight.rows,
                               .weights = Aligned<std::int8_t>(weight.rows * weight.columns),
                               .excess = Aligned<std::int32_t>(weight.columns),
                               .steps = column_steps(weight, layout::kLargestWeight)};
  for (std::size_t column = 0; column < weight.columns; ++column) {
    double squares = 0;
    for (std::size_t input = 0; input < weight.rows; ++input) squares += std::pow(weight[input][column], 2);
    float& step = block.steps[column];
    step = std::max(step, static_cast<float>(std::sqrt(squares) / layout::kLongest));
    for (std::size_t input = 0; input < weight.rows; ++input) {
      const int rounded = in_steps(weight[input][column], step);
      block.weights[layout::weight_index(input, column, weight.rows)] = static_cast<std::int8_t>(rounded);
      block.excess[column] += layout::kInputZero * rounded;
    }
  }
  return block;
}

}  // namespace

QuantisedLinear::QuantisedLinear(ConstMatrix weight, std::span<const float> bias)
    : bias_(bias.begin(), bias.end()) {
  for (std::size_t first = 0; first < weight.rows; first += layout::kBlockInputs)
    blocks_.push_back(quantised_block(weight, first));
}

void QuantisedLinear::forward(ConstMatrix in, Matrix out, Memory& memory) const {
  add_product(in, repeated_row(std::span(bias_), out.rows), out, memory);
}

void QuantisedLinear::add_to(ConstMatrix in, Matrix out, Memory& memory) const {
  nn::add_to(repeated_row(std::span(bias_), out.rows), out);
  add_product(in, out, out, memory);
}

void QuantisedLinear::add_product(ConstMatrix in, ConstMatrix start, Matrix out, Memory& memory) const {
  memory.rows.resize(std::max(memory.rows.size(), (in.rows + layout::kTileRows) * layout::kBlockInputs));
  memory.steps.resize(in.rows);
  for (const Block& block : blocks_) {
    HWY_DYNAMIC_DISPATCH(round_rows)
    (in.some_columns(block.first_input, block.inputs),
     as_matrix(std::span(memory.rows), layout::kBlockInputs), memory.steps.data());
    HWY_DYNAMIC_DISPATCH(multiply_block)(memory.rows.data(), memory.steps.data(), block, start, out);
    start = out;
  }
}

}  // namespace plypipe::nn
#endif
