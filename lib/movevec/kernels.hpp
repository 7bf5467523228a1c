#pragma once

#include <cstddef>
#include <span>

namespace plypipe::movevec {

// Rows are padded with zeros to a multiple of this many floats, and aligned to as many.
inline constexpr std::size_t kRowUnit = 16;
inline constexpr std::size_t kMostTargets = 64;

// One step of gradient descent on the logistic loss of `word` against its targets, of which the first was
// seen beside it and the others are noise. Changes all these rows.
void learn_pair(float* word, std::span<float* const> targets, std::size_t row_size, float rate);

}  // namespace plypipe::movevec
