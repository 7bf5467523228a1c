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

// Several threads have each trained a copy of `base`. Sets it, and the copies, to the result of them all.
// Changes that are unrelated add up, while those that agree are averaged, as their sum would overshoot.
void merge_rows(float* base, std::span<float* const> copies, std::size_t row_size);

}  // namespace plypipe::movevec
