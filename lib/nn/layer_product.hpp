#pragma once

#include <optional>

#include "nn/matrix.hpp"

namespace plypipe::nn {

// The products of layers, which are nearly all the arithmetic of training. In bfloat16 the factors are
// rounded to 8 significant bits, while sums, weights and gradients stay floats.
enum class Precision { Float, Bfloat16 };

// Sets the precision for all threads while it lasts: the one asked for, or else this CPU's fastest. Outside
// its life the products are floats. A CPU without bfloat16 imitates it, slowly.
class UsePrecision {
 public:
  explicit UsePrecision(std::optional<Precision> asked);
  UsePrecision(const UsePrecision&) = delete;
  UsePrecision& operator=(const UsePrecision&) = delete;
  ~UsePrecision();
};

// out = samples * weights + bias, with a row a sample. The bias may be empty.
void apply_weights(ConstMatrix samples, Factor weights, std::span<const float> bias, Matrix out);
// gradient += transposed(left) * right, both with a row a sample.
void add_outer_products(ConstMatrix left, ConstMatrix right, Matrix gradient);

}  // namespace plypipe::nn
