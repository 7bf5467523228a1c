#pragma once

#include "nn/matrix.hpp"

namespace plypipe::nn {

// A matrix as a factor of a product, as it is or transposed.
struct Factor {
  ConstMatrix matrix;
  bool transposed = false;

  Factor(ConstMatrix view) : matrix(view) {}
  Factor(Matrix view) : matrix(view) {}

  std::size_t rows() const { return transposed ? matrix.columns : matrix.rows; }
  std::size_t columns() const { return transposed ? matrix.rows : matrix.columns; }
};

inline Factor transposed(Factor factor) {
  factor.transposed = !factor.transposed;
  return factor;
}

// Products on the calling thread alone. A program that calls neither does not load oneDNN.
void multiply(Factor a, Factor b, Matrix out, float scale = 1);      // out = scale * a * b
void multiply_add(Factor a, Factor b, Matrix out, float scale = 1);  // out += scale * a * b

}  // namespace plypipe::nn
