#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

namespace plypipe::nn {

inline constexpr std::size_t kCacheLine = 64;  // In bytes; also the widest vector register of x86.

template <class T>
struct CacheLineAllocator {
  using value_type = T;

  CacheLineAllocator() = default;
  template <class U>
  explicit CacheLineAllocator(CacheLineAllocator<U>) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{kCacheLine}));
  }
  void deallocate(T* items, std::size_t) { ::operator delete(items, std::align_val_t{kCacheLine}); }
  bool operator==(const CacheLineAllocator&) const = default;
};

template <class T>
using Aligned = std::vector<T, CacheLineAllocator<T>>;
using Floats = Aligned<float>;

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
  Matrix zeroed(std::size_t rows, std::size_t columns) {
    std::fill_n(shaped(rows, columns).data, rows * columns, 0.0F);
    return view();
  }
  Matrix shaped_like(ConstMatrix other) { return shaped(other.rows, other.columns); }
  Matrix view() { return {values_.data(), rows_, columns_}; }  // As last shaped.

 private:
  Floats values_;
  std::size_t rows_ = 0, columns_ = 0;
};

// A matrix as a factor of a product, as it is or transposed.
struct Factor {
  ConstMatrix matrix;
  bool transposed = false;

  Factor(ConstMatrix view) : matrix(view) {}
  Factor(Matrix view) : matrix(view) {}

  std::size_t rows() const { return transposed ? matrix.columns : matrix.rows; }
  std::size_t columns() const { return transposed ? matrix.rows : matrix.columns; }
};

inline Factor transposed(Factor factor) {
  factor.transposed = !factor.transposed;
  return factor;
}

void keep_onednn_on_this_thread();  // Our own threads divide the work, so it must start none.

// Products on the calling thread alone. A program that calls neither does not load oneDNN.
void multiply(Factor a, Factor b, Matrix out, float scale = 1);      // out = scale * a * b
void multiply_add(Factor a, Factor b, Matrix out, float scale = 1);  // out += scale * a * b

}  // namespace plypipe::nn
