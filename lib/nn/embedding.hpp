#pragma once

#include <string>

#include "nn/elementwise.hpp"
#include "nn/parameters.hpp"

namespace plypipe {

// A learned row for each of `count` categories.
class Embedding {
 public:
  // Adds NAME.weight, of shape [count, width].
  Embedding(Parameters& parameters, const std::string& name, std::size_t count, std::size_t width,
            float deviation)
      : table_(parameters.add({.name = name + ".weight", .shape = {count, width}, .deviation = deviation})),
        width_(width) {}

  // The table among the weights, or its gradient.
  template <class T>
  MatrixView<T> table(std::span<T> all) const {
    return as_matrix(table_.in(all), width_);
  }

  // Adds the rows from `first` on to those of `out`.
  void forward(std::span<const float> weights, std::size_t first, Matrix out) const {
    add_to(table(weights).some_rows(first, out.rows), out);
  }
  void backward(std::size_t first, ConstMatrix d_out, std::span<float> gradient) const {
    add_to(d_out, table(gradient).some_rows(first, d_out.rows));
  }

 private:
  Slot table_;
  std::size_t width_;
};

}  // namespace plypipe
