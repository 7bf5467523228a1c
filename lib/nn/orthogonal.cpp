#include "nn/orthogonal.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "nn/elementwise.hpp"

namespace plypipe::nn {

// Each step turns X into P X, where P = a + b G + c G G and G = X X'. As G then becomes P G P, the steps need
// only the small square G, and their product meets X once.
void orthogonalise(Matrix matrix) {
  constexpr int kSteps = 5;
  constexpr float kLinear = 3.4445F, kCubic = -4.7750F, kQuintic = 2.0315F;  // Those of Muon's authors.
  const bool wide = matrix.rows <= matrix.columns;
  const std::size_t size = std::min(matrix.rows, matrix.columns);
  thread_local std::array<Scratch, 5> memory;
  Matrix gram = memory[0].shaped(size, size), step = memory[1].shaped(size, size),
         all_steps = memory[2].shaped(size, size), spare = memory[3].shaped(size, size);

  const Matrix original = memory[4].shaped_like(matrix);
  float squares = 0;
  for (std::size_t row = 0; row < matrix.rows; ++row)
    squares += std::transform_reduce(matrix[row], matrix[row] + matrix.columns, matrix[row], 0.0F);
  if (!std::isnormal(squares)) return;
  copy(matrix, original);
  const Factor across = wide ? Factor(original) : transposed(original);
  multiply(across, transposed(across), gram, 1 / squares);

  for (int i = 0; i < kSteps; ++i) {
    for (std::size_t at = 0; at < size * size; ++at) step.data[at] = kCubic * gram.data[at];
    for (std::size_t row = 0; row < size; ++row) step[row][row] += kLinear;
    multiply_add(gram, gram, step, kQuintic);
    i == 0 ? copy(step, spare) : multiply(step, all_steps, spare);
    std::swap(spare, all_steps);
    if (i + 1 == kSteps) break;
    multiply(step, gram, spare);
    multiply(spare, step, gram);
  }
  const float scale = 1 / std::sqrt(squares);
  wide ? multiply(all_steps, original, matrix, scale)
       : multiply(original, transposed(all_steps), matrix, scale);
}

}  // namespace plypipe::nn
