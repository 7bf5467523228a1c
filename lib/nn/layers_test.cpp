#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "base/random.hpp"
#include "nn/attention.hpp"
#include "nn/bags.hpp"
#include "nn/layer_norm.hpp"
#include "nn/linear.hpp"
#include "nn/matrix.hpp"
#include "nn/orthogonal.hpp"
#include "nn/readout.hpp"
#include "nn/set_attention.hpp"
#include "nn/softmax.hpp"
#include "nn/testing.hpp"

namespace plypipe::nn {
namespace {

using doctest::Approx;

// Sizes in these tests are no multiple of a vector, and most are longer than one.
constexpr std::size_t kRows = 23, kWidth = 18;
constexpr double kTolerance = 3e-3;

struct Values {
  std::vector<float> all;
  std::size_t columns;

  explicit Values(std::size_t width) : all(kRows * width), columns(width) {}
  Values(std::size_t width, Seed seed) : Values(width) {
    Random random(seed);
    for (float& value : all) value = static_cast<float>(random.normal());
  }
  Matrix operator*() { return as_matrix(std::span(all), columns); }
  std::span<float> span() { return all; }
};

// A loss whose gradient with respect to `out` is `d_out`.
double dot(const Values& out, const Values& d_out) {
  double sum = 0;
  for (std::size_t i = 0; i < out.all.size(); ++i) sum += double{out.all[i]} * d_out.all[i];
  return sum;
}

template <class Layer>
void check_layer(const Layer& layer, Parameters& parameters, std::size_t outputs) {
  Random random(Seed{3});
  for (float& weight : parameters.values()) weight = static_cast<float>(random.normal());
  Values in(kWidth, Seed{1}), d_in(kWidth), out(outputs), d_out(outputs, Seed{2});
  Floats gradient(parameters.values().size());
  const auto loss = [&] {
    layer.forward(parameters.values(), *in, *out);
    return dot(out, d_out);
  };
  layer.backward(parameters.values(), *in, *d_out, *d_in, gradient);
  CHECK(gradient_error(in.all, d_in.all, loss) < kTolerance);
  for (const Parameter& tensor : parameters.tensors())
    CHECK(gradient_error(parameters[tensor.slot], tensor.slot.in(std::span(gradient)), loss) < kTolerance);
}

TEST_CASE("the gradients of linear layers and layer norms match finite differences") {
  on_each_instruction_set([] {
    Parameters linear, norm;
    check_layer(Linear(linear, "linear", kWidth, 21, 1), linear, 21);
    check_layer(LayerNorm(norm, "norm", kWidth, 1e-5F), norm, kWidth);
  });
}

TEST_CASE("GELU agrees with its formula, far out too, and its gradient with finite differences") {
  on_each_instruction_set([] {
    Values in(kWidth, Seed{1}), out(kWidth), slopes(kWidth), d_out(kWidth, Seed{2});
    const auto loss = [&] {
      out = in;
      gelu(*out, *slopes);
      return dot(out, d_out);
    };
    loss();
    Values d_in = d_out;
    gelu_backward(*slopes, *d_in);
    CHECK(gradient_error(in.all, d_in.all, loss) < kTolerance);

    in.all[0] = -1e4;
    in.all[1] = 1e4;
    loss();
    for (std::size_t i = 0; i < kWidth; ++i) {
      const double x = in.all[i], inner = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
      CHECK(out.all[i] == Approx(x * (1 + std::tanh(inner)) / 2));
      CHECK(std::abs(slopes.all[i]) < 1.2);
    }
  });
}

TEST_CASE("cross-entropy agrees with the plain sum, and its gradient with finite differences") {
  on_each_instruction_set([] {
    Values logits(1, Seed{1}), gradient = logits;
    double sum = 0;
    for (const float logit : logits.all) sum += std::exp(logit);
    CHECK(cross_entropy(gradient.all, 20).loss == Approx(std::log(sum) - logits.all[20]));
    CHECK(softmax(Values(logits).span()) == Approx(std::log(sum)));
    const auto loss = [&] { return cross_entropy(Values(logits).span(), 20).loss; };
    CHECK(gradient_error(logits.all, gradient.all, loss) < kTolerance);

    logits.all[22] = 500;
    CHECK(cross_entropy(Values(logits).span(), 22).is_best);
    CHECK(!cross_entropy(Values(logits).span(), 20).is_best);
    CHECK(loss() == Approx(500 - logits.all[20]));
  });
}

TEST_CASE("attention's gradient matches finite differences, with dropout too") {
  on_each_instruction_set([] {
    const std::size_t lengths[] = {1, 18, 4};
    for (const Dropout dropout : {Dropout{}, Dropout{0.3F, 7}}) {
      Attention attention(2);
      Values qkv(3 * kWidth, Seed{1}), d_qkv(3 * kWidth), out(kWidth), d_out(kWidth, Seed{2});
      const auto loss = [&] {
        attention.forward(*qkv, {lengths}, dropout, *out);
        return dot(out, d_out);
      };
      loss();
      attention.backward(*qkv, {lengths}, dropout, *d_out, *d_qkv);
      CHECK(gradient_error(qkv.all, d_qkv.all, loss) < kTolerance);
    }
  });
}

TEST_CASE("a row attends neither to later rows nor to another sequence") {
  const std::size_t lengths[] = {19, 4};
  Attention attention(2);
  Values qkv(3 * kWidth, Seed{1}), before(kWidth), after(kWidth);
  attention.forward(*qkv, {lengths}, {}, *before);
  for (float& value : (*qkv).row(10)) value += 1;
  attention.forward(*qkv, {lengths}, {}, *after);
  for (std::size_t row = 0; row < kRows; ++row)
    CHECK(((*before)[row][0] != (*after)[row][0]) == (row >= 10 && row < 19));
}

TEST_CASE("dropout drops its share, keeps the mean, and is the same on each instruction set") {
  std::vector<float> first;
  on_each_instruction_set([&] {
    Values ones(500);
    std::fill(ones.all.begin(), ones.all.end(), 1);
    Dropout{0.2F, 1}.apply(*ones);
    const auto kept = std::count(ones.all.begin(), ones.all.end(), 1.25F);
    CHECK(kept + std::count(ones.all.begin(), ones.all.end(), 0) == std::ssize(ones.all));
    CHECK(kept == Approx(0.8 * kRows * 500).epsilon(0.02));
    if (first.empty()) first = ones.all;
    CHECK(ones.all == first);
  });
}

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

TEST_CASE("a bag stands for the sum of its rows, and an empty one for nothing") {
  Scratch table_memory, out_memory;
  const Matrix table = filled(table_memory, 5, 96, 1), out = out_memory.shaped(2, 96);
  EmbeddingBags bags;
  bags.close();
  for (const EmbeddingBags::Id id : std::array<EmbeddingBags::Id, 3>{4, 1, 4}) bags.add(id);
  bags.close();
  add_bag_sums(table, bags, 0, out);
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
  SetAttention().forward(qkv, {kSizes}, {}, out);
  std::size_t first = 0;
  for (const std::size_t size : kSizes) {
    for (std::size_t row = 0; row < size; ++row)
      for (std::size_t column = 0; column < out.columns; column += 7)
        CHECK(out[first + row][column] ==
              doctest::Approx(attended(qkv.some_rows(first, size), row, column)).epsilon(1e-4));
    first += size;
  }
}

TEST_CASE("orthogonalising keeps a matrix's directions, and brings its singular values near 1") {
  // Its columns are at right angles, and a hundred times apart in length.
  const std::vector<float> tall{3, 0, 0.04F, 4, 0, -0.03F, 0, 1, 0, 0, 1, 0};
  for (const bool wide : {false, true}) {
    const auto at = [wide](std::size_t i) { return wide ? i % 3 * 4 + i / 3 : i; };
    std::vector<float> values(tall.size());
    for (std::size_t i = 0; i < tall.size(); ++i) values[at(i)] = tall[i];
    orthogonalise(as_matrix(std::span(values), wide ? 4 : 3));
    const std::array lengths{5.0F, std::numbers::sqrt2_v<float>, 0.05F};
    for (std::size_t i = 0; i < tall.size(); ++i) {
      float singular = lengths[i % 3] / std::hypot(lengths[0], lengths[1], lengths[2]);
      for (int step = 0; step < 5; ++step)
        singular *= 3.4445F - 4.775F * singular * singular + 2.0315F * std::pow(singular, 4.0F);
      CHECK(std::abs(singular - 1) < 0.35F);
      CHECK(values[at(i)] == Approx(tall[i] / lengths[i % 3] * singular).epsilon(0.01));
    }
  }
}

}  // namespace plypipe::nn
