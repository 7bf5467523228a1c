#pragma once

#include <string>

#include "nn/elementwise.hpp"
#include "nn/matrix.hpp"
#include "nn/parameters.hpp"

namespace plypipe::nn {

// out = in * weight + bias, with a row a sample.
//
// A layer holds only slots. Its passes take all the model's weights, and a backward pass adds to the model's
// whole gradient. `d_x` is always the gradient of the loss with respect to `x`.
class Linear {
 public:
  // Adds NAME.weight, of shape [inputs, outputs] as in GPT-2, and NAME.bias.
  Linear(Parameters& parameters, const std::string& name, std::size_t inputs, std::size_t outputs,
         float deviation);

  std::size_t outputs() const { return bias_.size; }

  void forward(std::span<const float> weights, ConstMatrix in, Matrix out) const;
  // Overwrites `d_in`.
  void backward(std::span<const float> weights, ConstMatrix in, ConstMatrix d_out, Matrix d_in,
                std::span<float> gradient) const;

  Slot slot() const { return weight_; }

 private:
  Slot weight_, bias_;
};

// A learned row for each of `count` categories.
class Embedding {
 public:
  // Adds NAME.weight, of shape [count, width].
  Embedding(Parameters& parameters, const std::string& name, std::size_t count, std::size_t width,
            float deviation)
      : table_(parameters.add({.name = name + ".weight",
                               .shape = {count, width},
                               .deviation = deviation,
                               .role = Parameter::Role::Table})),
        width_(width) {}

  Slot slot() const { return table_; }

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

}  // namespace plypipe::nn
