#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "nn/attention.hpp"
#include "nn/gradient_check.hpp"
#include "nn/instruction_sets_for_tests.hpp"
#include "nn/layer_norm.hpp"
#include "nn/linear.hpp"
#include "nn/softmax.hpp"

namespace plypipe {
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

}  // namespace
}  // namespace plypipe
