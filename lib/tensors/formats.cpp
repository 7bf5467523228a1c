#include "tensors/formats.hpp"

#include <fmt/core.h>

#include "base/bytes.hpp"
#include "chess/notation.hpp"

namespace plypipe::tensors {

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

void append_bullet_line(std::string& out, const Position& position, const TensorRecord& record) {
  const Result result = record.result();
  const std::string_view points = result == Result::Draw        ? "0.5"
                                  : result == Result::WhiteWins ? "1.0"
                                                                : "0.0";
  // Not fmt::format_to, for which clang asks for a symbol that Debian 12's libfmt, built by GCC, lacks.
  out += fmt::format("{} | {} | {}\n", to_fen(position), record.score.for_white, points);
}

void append_plain_entry(std::string& out, const Position& position, const TensorRecord& record) {
  const Color mover = position.mover();
  const int result = int{record.result() == win_for(mover)} - int{record.result() == win_for(~mover)};
  out += fmt::format("fen {}\nmove {}\nscore {}\nply {}\nresult {}\ne\n", to_fen(position),
                     to_uci(record.next, position.chess960()), record.score.for_side(mover),
                     2 * (position.move_number() - 1) + int{mover == Black}, result);
}

}  // namespace plypipe::tensors
