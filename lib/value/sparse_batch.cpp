#include "value/sparse_batch.hpp"

#include <array>
#include <bit>
#include <utility>

#include "value/network.hpp"

namespace plypipe::value {

static_assert(kFeatureCount * 64 <= 1 << 16, "a Piece holds a feature times the stride in 16 bits");

SparseBatch::SparseBatch(std::span<const tensors::TensorRecord> records, unsigned stride)
    : examples_(records.size()) {
  // A counting sort. For each number of pieces: where its next example goes, and where that one's pieces go.
  std::array<std::size_t, 65> next_example{}, next_piece{};
  for (const tensors::TensorRecord& record : records) ++next_example[std::popcount(record.occupied())];
  std::size_t examples = 0, pieces = 0;
  for (std::size_t size = 0; size < next_example.size(); ++size) {
    const std::size_t count = std::exchange(next_example[size], examples);
    next_piece[size] = pieces;
    examples += count;
    pieces += count * size;
  }
  pieces_.resize(pieces);

  for (const tensors::TensorRecord& record : records) {
    const Color mover = record.mover();
    const std::size_t size = std::popcount(record.occupied());
    Piece* piece = &pieces_[std::exchange(next_piece[size], next_piece[size] + size)];
    examples_[next_example[size]++] = {{piece, size}, mover == White ? record.label : 1 - record.label};

    const Perspective ours(mover, record.king(mover)), theirs(~mover, record.king(~mover));
    for (const Square square : Squares(record.occupied())) {
      const Color color = record.color_on(square);
      const PieceType type = record.type_on(square);
      *piece++ = {static_cast<std::uint16_t>(ours.feature(color, type, square) * stride),
                  static_cast<std::uint16_t>(theirs.feature(color, type, square) * stride)};
    }
  }
}

}  // namespace plypipe::value
