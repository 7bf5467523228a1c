#include "nn/layer_product.hpp"

#include <doctest/doctest.h>

#include "nn/elementwise.hpp"
#include "nn/testing.hpp"

namespace plypipe::nn {
namespace {

// bfloat16 holds small whole numbers exactly, so both precisions must give the same bits.
Matrix whole_numbers(Scratch& scratch, std::size_t rows, std::size_t columns, Random& random) {
  const Matrix matrix = scratch.shaped(rows, columns + 3).some_columns(0, columns);
  for (std::size_t row = 0; row < rows; ++row)
    for (float& value : matrix.row(row)) value = static_cast<float>(random.below(19)) - 9;
  return matrix;
}

TEST_CASE("the products of layers are the same in bfloat16, for any number of samples") {
  constexpr std::size_t kInputs = 70, kOutputs = 45;
  for (const std::size_t samples : {64, 1, 33, 100, 64}) {
    CAPTURE(samples);
    const auto products = [samples](Precision precision) {
      const UsePrecision use(precision);
      Random random(Seed{samples});
      std::array<Scratch, 4> memory;
      const Matrix in = whole_numbers(memory[0], samples, kInputs, random),
                   weights = whole_numbers(memory[1], kInputs, kOutputs, random),
                   bias = whole_numbers(memory[2], 1, kOutputs, random),
                   d_out = whole_numbers(memory[3], samples, kOutputs, random);
      std::array all{std::vector<float>(samples * kOutputs, 1), std::vector<float>(samples * kInputs, 1),
                     std::vector<float>(kInputs * kOutputs, 1)};
      apply_weights(in, weights, bias.row(0), as_matrix(std::span(all[0]), kOutputs));
      apply_weights(d_out, transposed(weights), {}, as_matrix(std::span(all[1]), kInputs));
      add_outer_products(in, d_out, as_matrix(std::span(all[2]), kOutputs));
      return all;
    };
    CHECK(products(Precision::Bfloat16) == products(Precision::Float));
  }
}

TEST_CASE("bfloat16 rounds factors to the nearest, and ties to even") {
  const UsePrecision use(Precision::Bfloat16);
  const float one = 1;
  on_each_instruction_set([&] {
    const std::vector<float> exact{257, 259, -259, 257.5F, 258.5F, 0, 3, 0.5F, 1027};
    std::vector<float> rounded(exact.size());
    apply_weights({&one, 1, 1}, ConstMatrix{exact.data(), 1, exact.size()}, {},
                  {rounded.data(), 1, exact.size()});
    CHECK(rounded == std::vector<float>{256, 260, -260, 258, 258, 0, 3, 0.5F, 1024});
  });
}

}  // namespace
}  // namespace plypipe::nn
