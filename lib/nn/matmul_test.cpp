#include "nn/matmul.hpp"

#include <doctest/doctest.h>

#include <vector>

#include "base/random.hpp"

namespace plypipe {
namespace {

float entry(Factor factor, std::size_t row, std::size_t column) {
  return factor.transposed ? factor.matrix[column][row] : factor.matrix[row][column];
}

TEST_CASE("products of ragged blocks agree with the plain loop") {
  std::vector<float> values(40 * 40);
  Random random(Seed{1});
  for (float& value : values) value = static_cast<float>(random.normal());
  const auto factor = [&](std::size_t rows, std::size_t columns, bool flip) {
    const Matrix all = as_matrix(std::span(values), 40);
    return flip ? transposed(all.some_rows(1, columns).some_columns(2, rows))
                : all.some_rows(3, rows).some_columns(4, columns);
  };
  for (const int flips : {0, 1, 2, 3}) {
    const Factor a = factor(7, 33, (flips & 1) != 0), b = factor(33, 5, (flips & 2) != 0);
    std::vector<float> product(7 * 5, 99);
    const Matrix out = as_matrix(std::span(product), 5);
    multiply(a, b, out);
    multiply_add(a, b, out, 2);
    for (std::size_t i = 0; i < product.size(); ++i) {
      float sum = 0;
      for (std::size_t k = 0; k < 33; ++k) sum += entry(a, i / 5, k) * entry(b, k, i % 5);
      CHECK(product[i] == doctest::Approx(3 * sum).epsilon(1e-4));
    }
  }
}

}  // namespace
}  // namespace plypipe
