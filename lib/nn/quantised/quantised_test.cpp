#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "nn/elementwise.hpp"
#include "nn/matrix.hpp"
#include "nn/quantised/linear.hpp"
#include "nn/quantised/table.hpp"
#include "nn/testing.hpp"

namespace plypipe::nn {
namespace {

struct Owned {
  Owned(std::size_t rows, std::size_t columns, float value = 0)
      : all(rows * columns, value), view{all.data(), rows, columns} {}
  Owned(std::size_t rows, std::size_t columns, Random& random) : Owned(rows, columns) {
    for (float& value : all) value = static_cast<float>(random.normal());
  }

  Floats all;
  Matrix view;
};

double relative_error(const Owned& found, const Owned& right) {
  double errors = 0, sizes = 0;
  for (std::size_t i = 0; i < right.all.size(); ++i) {
    errors += std::pow(found.all[i] - right.all[i], 2);
    sizes += std::pow(right.all[i], 2);
  }
  return std::sqrt(errors / sizes);
}

}  // namespace

TEST_CASE("a rounded product is near the true one, and each row's is the same alone") {
  on_each_instruction_set([] {
    for (const std::size_t inputs : {32, 128, 288}) {
      CAPTURE(inputs);
      Random random(Seed{inputs});
      const Owned in(7, inputs, random), weight(inputs, 96, random), bias(1, 96, random);
      const Owned right(7, 96), found(7, 96, 99), alone(1, 96);
      copy(repeated_row(bias.view.row(0), 7), right.view);
      multiply_add(in.view, weight.view, right.view);

      const QuantisedLinear layer(weight.view, bias.all);
      QuantisedLinear::Memory memory;
      layer.forward(in.view, found.view, memory);
      CHECK(relative_error(found, right) < 0.03);
      layer.forward(in.view.some_rows(5, 1), alone.view, memory);
      CHECK(std::ranges::equal(alone.all, found.view.row(5)));

      layer.add_to(in.view, found.view, memory);
      add_to(right.view, right.view);
      CHECK(relative_error(found, right) < 0.03);
    }
  });
}

TEST_CASE("a rounded product does not overflow when input and weights point the same way") {
  on_each_instruction_set([] {
    for (const std::size_t alike : {0, 1, 2, 8, 100, 256})
      for (const float sign : {-1.0F, 1.0F}) {
        CAPTURE(alike);
        const Owned in(1, 256), weight(256, 32), bias(1, 32), out(1, 32);
        std::fill_n(in.view.data, alike, 3 * sign);
        std::fill_n(weight.view.data, 32 * alike, 0.5F);
        QuantisedLinear::Memory memory;
        QuantisedLinear(weight.view, bias.all).forward(in.view, out.view, memory);
        CHECK(out.all.back() == doctest::Approx(1.5 * sign * static_cast<double>(alike)).epsilon(0.08));
      }
  });
}

TEST_CASE("a rounded table sums bags of any size") {
  on_each_instruction_set([] {
    Random random(Seed{1});
    const Owned table(9, 160, random), start(3, 160, random), right(3, 160), found(3, 160);
    EmbeddingBags bags;
    for (const int size : {0, 40, 300}) {
      for (int i = 0; i < size; ++i)
        bags.add(static_cast<EmbeddingBags::Id>(size == 300 ? 2 : random.below(9)));
      bags.close();
    }
    copy(start.view, right.view);
    add_bag_sums(table.view, bags, 0, right.view);

    const QuantisedTable rounded(table.view);
    rounded.add_sums(bags, 0, start.view.some_rows(0, 2), found.view.some_rows(0, 2));
    rounded.add_sums(bags, 2, start.view.some_rows(2, 1), found.view.some_rows(2, 1));
    CHECK(relative_error(found, right) < 0.002);
    CHECK(std::ranges::equal(found.view.row(0), start.view.row(0)));
  });
}

}  // namespace plypipe::nn
