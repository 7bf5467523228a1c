#pragma once

#include "nn/floats.hpp"
#include "nn/matrix.hpp"

namespace plypipe {

// Memory for a matrix whose size varies. It only grows, so after the first steps nothing is allocated.
class Scratch {
 public:
  // Keeps the contents, as long as the number of columns is the same.
  Matrix shaped(std::size_t rows, std::size_t columns) {
    if (rows * columns > values_.size()) values_.resize(rows * columns);
    rows_ = rows;
    columns_ = columns;
    return view();
  }
  Matrix shaped_like(ConstMatrix other) { return shaped(other.rows, other.columns); }
  Matrix view() { return {values_.data(), rows_, columns_}; }  // As last shaped.

 private:
  Floats values_;
  std::size_t rows_ = 0, columns_ = 0;
};

}  // namespace plypipe
