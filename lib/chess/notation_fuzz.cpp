#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"

// A FEN, a semicolon, then moves. Whatever is accepted must be legal and must survive being written.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  Position position;
  try {
    position = parse_fen(text);
  } catch (const Error&) {
    position = Position();
  }
  if (!parse_fen(to_fen(position), position.chess960()).same_placement_and_rights(position)) std::abort();
  for (const std::string_view word : split_words(text.substr(text.find(';') + 1))) {
    const Move move = find_move(position, word);
    if (!move) continue;
    bool listed = false;
    for (const Move legal : legal_moves(position)) listed = listed || legal == move;
    if (!listed || find_move(position, to_san(position, move)) != move) std::abort();
    position.play(move);
  }
  return 0;
}
