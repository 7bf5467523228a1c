#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace plypipe::value {

// The vector loops of integer inference. Every row has `width` units, a multiple of 32.

inline constexpr int kActivationOne = 255;     // What stands for 1.0 in the hidden layer.
inline constexpr int kMostOutputWeight = 127;  // Times kActivationOne, it still fits an int16.

using WeightRows = std::span<const std::int16_t* const>;

// out = in + the `added` rows - the `removed` rows
void sum_rows(const std::int16_t* in, WeightRows added, WeightRows removed, std::size_t width,
              std::int16_t* out);

// weights . clamp(sums, 0, kActivationOne)^2
std::int64_t dot_activated(const std::int16_t* sums, const std::int16_t* weights, std::size_t width);

}  // namespace plypipe::value
