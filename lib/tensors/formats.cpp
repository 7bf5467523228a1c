#include "tensors/formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "chess/notation.hpp"
#include "formats/viriformat.hpp"

namespace plypipe::tensors {

void DenseLayout::add_planes(std::string_view name) {
  constexpr std::array<std::string_view, 3> kNames{"side", "castling", "en-passant"};
  *std::array{&side_plane, &castling_planes, &en_passant_plane}[one_of(kNames, name)] = true;
}

std::string npy_header(std::string_view fields, std::uint64_t rows) {
  constexpr std::string_view kMagicAndVersion("\x93NUMPY\x01\x00", 8);
  const std::size_t size = (fields.size() / 64 + 3) * 64;  // numpy asks for a multiple of 64.

  std::string header(kMagicAndVersion);
  header += bytes_of(static_cast<std::uint16_t>(size - kMagicAndVersion.size() - sizeof(std::uint16_t)));
  header += fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},), }}", fields, rows);
  header.resize(size - 1, ' ');
  return header + '\n';
}

std::string labelled_npy_fields(const DenseLayout& layout) {
  return fmt::format("[('x', '|u1', (8, 8, {})), ('y', '<f4')]", layout.planes());
}

void append_npy_row(std::string& out, const DenseLayout& layout, const Position& position,
                    float white_label) {
  const std::size_t board = out.size();
  out.append(64 * layout.planes(), '\0');
  for_each_one(layout, {&position, 1}, [&](std::size_t index) { out[board + index] = 1; });
  out += bytes_of(seen_by(layout.viewer(position), white_label));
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

void append_packed_entry(std::string& out, const Position& position, const TensorRecord& record, Eval eval) {
  // Trainers know a mate by its huge score, and leave it out.
  constexpr int kMate = INT16_MAX;
  int score = record.score.for_white;
  if (eval.is_mate()) {
    score = score > 0 ? kMate : -kMate;
  } else if (eval.for_white > WhiteScore::kMostCentipawns || eval.for_white < -WhiteScore::kMostCentipawns) {
    score = std::clamp(eval.for_white, -kMate - 1, kMate);
  }
  out += bytes_of(PackedBoard::of(position, record.result()));
  out += bytes_of(ScoredMove{record.next, static_cast<std::int16_t>(score)});
}

}  // namespace plypipe::tensors
