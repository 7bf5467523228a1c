#include <doctest/doctest.h>

#include <array>
#include <cmath>

#include "base/random.hpp"
#include "nn/bags.hpp"
#include "nn/readout.hpp"
#include "nn/set_attention.hpp"

namespace plypipe {
namespace {

Matrix filled(Scratch& scratch, std::size_t rows, std::size_t columns, std::uint64_t seed) {
  Random random(Seed{seed});
  const Matrix matrix = scratch.shaped(rows, columns);
  for (float& value : std::span(matrix.data, rows * columns)) value = static_cast<float>(random.normal());
  return matrix;
}

// One element of attention's output, by its definition.
double attended(ConstMatrix qkv, std::size_t row, std::size_t column) {
  constexpr std::size_t kHead = SetAttention::kHeadWidth;
  const std::size_t width = qkv.columns / 3, head = column / kHead * kHead;
  double total = 0, mixed = 0;
  for (std::size_t other = 0; other < qkv.rows; ++other) {
    double score = 0;
    for (std::size_t i = head; i < head + kHead; ++i) score += qkv[row][i] * qkv[other][width + i];
    const double weight = std::exp(score / std::sqrt(kHead));
    total += weight;
    mixed += weight * qkv[other][2 * width + column];
  }
  return mixed / total;
}

}  // namespace

TEST_CASE("a bag stands for the sum of its rows, and an empty one for nothing") {
  Scratch table_memory, out_memory;
  const Matrix table = filled(table_memory, 5, 96, 1), out = out_memory.shaped(2, 96);
  Bags bags;
  bags.close();
  for (const Bags::Id id : std::array<Bags::Id, 3>{4, 1, 4}) bags.add(id);
  bags.close();
  add_bag_sums(table, bags, out);
  for (std::size_t i = 0; i < out.columns; ++i) {
    CHECK(out[0][i] == 0);
    CHECK(out[1][i] == doctest::Approx(2 * table[4][i] + table[1][i]));
  }
}

TEST_CASE("a readout weighs only what is above zero") {
  Parameters parameters;
  const Readout readout(parameters, "out", 3, 0);
  const std::array weights{1.0F, 10.0F, 100.0F}, row{2.0F, -3.0F, 4.0F};
  std::array<float, 1> out{};
  readout.forward(weights, {row.data(), 1, 3}, out);
  CHECK(out[0] == 402);
}

TEST_CASE("attention within sets agrees with its definition") {
  constexpr std::array<std::size_t, 3> kSizes{1, 16, 5};
  Scratch qkv_memory, out_memory;
  const Matrix qkv = filled(qkv_memory, 22, 192, 2), out = out_memory.shaped(22, 64);
  SetAttention().forward(qkv, kSizes, out);
  std::size_t first = 0;
  for (const std::size_t size : kSizes) {
    for (std::size_t row = 0; row < size; ++row)
      for (std::size_t column = 0; column < out.columns; column += 7)
        CHECK(out[first + row][column] ==
              doctest::Approx(attended(qkv.some_rows(first, size), row, column)).epsilon(1e-4));
    first += size;
  }
}

}  // namespace plypipe
