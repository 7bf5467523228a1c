#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

namespace plypipe {

// A view of a row-major matrix, or of a block of one.
template <class T>
struct MatrixView {
  T* data = nullptr;
  std::size_t rows = 0, columns = 0;
  std::size_t stride = columns;  // From one row to the next.

  T* operator[](std::size_t row) const { return data + row * stride; }
  std::span<T> row(std::size_t row) const { return {(*this)[row], columns}; }
  MatrixView some_rows(std::size_t first, std::size_t count) const {
    return {(*this)[first], count, columns, stride};
  }
  MatrixView some_columns(std::size_t first, std::size_t count) const {
    return {data + first, rows, count, stride};
  }

  operator MatrixView<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, rows, columns, stride};
  }
};

using Matrix = MatrixView<float>;
using ConstMatrix = MatrixView<const float>;

template <class T>
MatrixView<T> as_matrix(std::span<T> values, std::size_t columns) {
  return {values.data(), values.size() / columns, columns};
}

// A matrix whose rows are all the same memory.
template <class T>
MatrixView<T> repeated_row(std::span<T> row, std::size_t rows) {
  return {row.data(), rows, row.size(), 0};
}

}  // namespace plypipe
