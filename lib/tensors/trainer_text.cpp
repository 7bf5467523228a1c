#include "tensors/trainer_text.hpp"

#include <fmt/core.h>

#include "chess/fen.hpp"
#include "chess/notation.hpp"

namespace plypipe {

void append_bullet_line(std::string& out, const Position& position, const TensorRecord& record) {
  const Result result = record.result();
  const std::string_view points = result == Result::Draw        ? "0.5"
                                  : result == Result::WhiteWins ? "1.0"
                                                                : "0.0";
  // Not fmt::format_to, for which clang asks for a symbol that Debian 12's libfmt, built by GCC, lacks.
  out += fmt::format("{} | {} | {}\n", to_fen(position), record.score, points);
}

void append_plain_entry(std::string& out, const Position& position, const TensorRecord& record) {
  const Color mover = position.mover();
  const int result = int{record.result() == win_for(mover)} - int{record.result() == win_for(~mover)};
  out += fmt::format("fen {}\nmove {}\nscore {}\nply {}\nresult {}\ne\n", to_fen(position),
                     to_uci(record.next, position.chess960()), mover == White ? record.score : -record.score,
                     2 * (position.move_number() - 1) + int{mover == Black}, result);
}

}  // namespace plypipe
