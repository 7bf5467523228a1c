#pragma once

#include "nn/matrix.hpp"

namespace plypipe::nn {

// Brings all singular values of a matrix near 1, by five Newton-Schulz steps. Zeros stay zeros.
void orthogonalise(Matrix matrix);

}  // namespace plypipe::nn
