#include "nn/attention.hpp"

#include <cmath>

#include "nn/matrix.hpp"
#include "nn/softmax.hpp"

namespace plypipe::nn {
namespace {

enum Part : std::size_t { Query, Key, Value };

std::size_t padded(std::size_t size) {
  return (size + kSoftmaxPadding - 1) / kSoftmaxPadding * kSoftmaxPadding;
}

Matrix padded_like(ConstMatrix other, Scratch& scratch) {
  return scratch.shaped(other.rows, other.stride).some_columns(0, other.columns);
}

}  // namespace

// One head's view of one sequence.
struct Attention::Head {
  std::size_t first_row, rows;
  std::size_t first_column, size;
  Matrix probabilities;  // [rows, rows]
  Dropout dropout;

  float scale() const { return 1 / std::sqrt(static_cast<float>(size)); }

  template <class T>
  MatrixView<T> output(MatrixView<T> all) const {
    return all.some_rows(first_row, rows).some_columns(first_column, size);
  }

  template <class T>
  MatrixView<T> input(Part part, MatrixView<T> qkv) const {
    return qkv.some_rows(first_row, rows).some_columns(part * (qkv.columns / 3) + first_column, size);
  }
};

template <class Visit>
void Attention::each_head(std::size_t width, Packing packing, Dropout dropout, const Visit& visit) {
  std::size_t total = 0;
  for (const std::size_t rows : packing.lengths) total += heads_ * rows * padded(rows);
  float* next = probabilities_.shaped(1, total).data;

  const std::size_t size = width / heads_;
  std::size_t first_row = 0;
  for (const std::size_t rows : packing.lengths) {
    for (std::size_t head = 0; head < heads_; ++head) {
      visit(Head{first_row, rows, head * size, size, Matrix{next, rows, rows, padded(rows)},
                 dropout.part(first_row * heads_ + head)});
      next += rows * padded(rows);
    }
    first_row += rows;
  }
}

ConstMatrix Attention::after_dropout(const Head& head) {
  if (head.dropout.rate == 0) return head.probabilities;
  const Matrix dropped = padded_like(head.probabilities, dropped_);
  copy(head.probabilities, dropped);
  head.dropout.apply(dropped);
  return dropped;
}

void Attention::forward(ConstMatrix qkv, Packing packing, Dropout dropout, Matrix out) {
  each_head(out.columns, packing, dropout, [&](const Head& head) {
    multiply(head.input(Query, qkv), transposed(head.input(Key, qkv)), head.probabilities, head.scale());
    causal_softmax(head.probabilities);
    multiply(after_dropout(head), head.input(Value, qkv), head.output(out));
  });
}

void Attention::backward(ConstMatrix qkv, Packing packing, Dropout dropout, ConstMatrix d_out, Matrix d_qkv) {
  each_head(d_out.columns, packing, dropout, [&](const Head& head) {
    multiply(transposed(after_dropout(head)), head.output(d_out), head.input(Value, d_qkv));
    const Matrix d_scores = padded_like(head.probabilities, d_scores_);
    multiply(head.output(d_out), transposed(head.input(Value, qkv)), d_scores);
    head.dropout.apply(d_scores);
    causal_softmax_backward(head.probabilities, d_scores);
    multiply(d_scores, head.input(Key, qkv), head.input(Query, d_qkv), head.scale());
    multiply(transposed(d_scores), head.input(Query, qkv), head.input(Key, d_qkv), head.scale());
  });
}

}  // namespace plypipe::nn
