#include "tensors/dense.hpp"

#include <fmt/core.h>

#include "base/bytes.hpp"

namespace plypipe {

std::string npy_header(const DenseLayout& layout, std::uint64_t rows) {
  constexpr std::size_t kSize = 192;  // numpy asks for a multiple of 64.
  constexpr std::string_view kMagicAndVersion("\x93NUMPY\x01\x00", 8);
  constexpr std::uint16_t kTextSize = kSize - kMagicAndVersion.size() - sizeof(std::uint16_t);

  std::string header(kMagicAndVersion);
  header += bytes_of(kTextSize);
  header += fmt::format(
      "{{'descr': [('x', '|u1', (8, 8, {})), ('y', '<f4')], 'fortran_order': False, 'shape': ({},), }}",
      layout.planes(), rows);
  header.resize(kSize - 1, ' ');
  return header + '\n';
}

void append_npy_row(std::string& out, const DenseLayout& layout, const Position& position,
                    float white_label) {
  const Color viewer = layout.mover_view ? position.mover() : White;
  const std::size_t planes = layout.planes();
  out.append(64 * planes, '\0');
  char* const board = out.data() + out.size() - 64 * planes;
  std::size_t plane = 0;
  const auto add_plane = [&](Bitboard ones) {
    for (const Square square : Squares(ones))
      board[(viewer == White ? flip_rank(square) : square) * planes + plane] = 1;
    ++plane;
  };
  const auto add_uniform_plane = [&](bool ones) { add_plane(ones ? ~Bitboard{0} : 0); };

  for (const Color color : {viewer, ~viewer})
    for (const PieceType type : {Pawn, Knight, Bishop, Rook, Queen, King})
      add_plane(position.pieces(color, type));
  if (layout.side_plane) add_uniform_plane(position.mover() == White);
  if (layout.castling_planes)
    for (const Color color : {viewer, ~viewer})
      for (const Wing wing : {Wing::Kingside, Wing::Queenside})
        add_uniform_plane(position.castling_rook(color, wing) != NoSquare);
  if (layout.en_passant_plane) add_plane(position.en_passant() == NoSquare ? 0 : bit(position.en_passant()));
  // Subtraction, unlike negation, makes no negative zero.
  out += bytes_of(viewer == White ? white_label : 0 - white_label);
}

}  // namespace plypipe
