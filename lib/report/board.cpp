#include "report/board.hpp"

#include <fmt/format.h>
#include <nettle/sha2.h>

#include <array>

#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "chess/outcome.hpp"
#include "io/display.hpp"

namespace plypipe::report {
namespace {

// Both colours use the solid figures. The selector after the pawn keeps it from becoming an emoji.
constexpr std::array<std::string_view, 6> kFigurines{"♟\uFE0E", "♞", "♝", "♜", "♛", "♚"};

// From the top left corner.
Square square_at(int place, Color bottom) { return static_cast<Square>(place ^ (bottom == White ? 56 : 7)); }

char letter_on(const Position& position, Square square) {
  for (const Color color : {White, Black})
    if ((position.pieces(color) >> square & 1) != 0)
      return kPieceLetters[6 * color + position.type_on(square)];
  return '.';
}

std::string squares_of(Move move, bool chess960) { return move ? to_uci(move, chess960).substr(0, 4) : ""; }

// What the script needs to show a position: a letter for each square, and the move to mark.
std::string frame(const Position& position, Move last, Color bottom) {
  std::string letters;
  for (int place = 0; place < 64; ++place) letters += letter_on(position, square_at(place, bottom));
  return fmt::format(R"(data-pieces="{}" data-move="{}")", letters, squares_of(last, position.chess960()));
}

std::string squares_html(const Position& position, Move last, Color bottom) {
  const std::string marked = squares_of(last, position.chess960());
  std::string out = fmt::format(R"(<div class="squares" role="img" aria-label="{}">)", to_fen(position));
  for (int place = 0; place < 64; ++place) {
    const Square square = square_at(place, bottom);
    const std::string name = square_name(square);
    const char letter = letter_on(position, square);
    out += fmt::format(R"(<span title="{}" class="{}{}">{}</span>)", name,
                       letter >= 'A' && letter <= 'Z' ? "white" : "",
                       marked.starts_with(name) || marked.ends_with(name) ? " marked" : "",
                       letter == '.' ? "" : kFigurines[position.type_on(square)]);
  }
  return out + "</div>\n";
}

// In a puzzle, any mate is as good as the one of the solution.
std::string other_mates(const Position& position, Move move) {
  std::string mates;
  if (!is_checkmate(after(position, move))) return mates;
  for (const Move other : legal_moves(position))
    if (is_checkmate(after(position, other))) mates += squares_of(other, position.chess960()) + ' ';
  return fmt::format(R"( data-mates="{}")", mates);
}

std::string line_html(const Board& board, const Line& line) {
  std::string out =
      "<p class=\"line\">" + (line.label.empty() ? "" : fmt::format("<b>{}</b>", html_text(line.label)));
  Position position = board.start;
  for (const Move& move : line.moves) {
    const bool has_number = position.mover() == White || &move == line.moves.data();
    out += fmt::format(" <span {}{}>{}</span>", frame(after(position, move), move, board.bottom),
                       board.is_puzzle ? other_mates(position, move) : "",
                       has_number ? numbered(position, move) : to_san(position, move));
    position.play(move);
  }
  return out + "</p>\n";
}

}  // namespace

std::string board_html(const Board& board) {
  Position shown = board.start;
  Move last = board.last;
  if (board.shows_end)
    for (const Move move : board.lines.front().moves) shown.play(last = move);
  std::string lines;
  for (const Line& line : board.lines) lines += line_html(board, line);
  if (board.is_puzzle)
    lines = "<p class=\"verdict\" role=\"status\"></p>\n<details><summary>Show the answer</summary>\n" +
            lines + "</details>\n";
  return fmt::format("<div class=\"board{}\" {}>\n{}<div class=\"lines\">\n{}</div>\n</div>\n",
                     board.shows_end ? " at-end" : "", frame(board.start, board.last, board.bottom),
                     squares_html(shown, last, board.bottom), lines);
}

std::string numbered(const Position& position, Move move) {
  return fmt::format("{}{} {}", position.move_number(), position.mover() == White ? "." : "...",
                     to_san(position, move));
}

std::string_view board_style() {
  return
#include <report/board.css.inc>
      ;
}

std::string_view board_script() {
  return
#include <report/board.js.inc>
      ;
}

std::string board_script_policy() {
  sha256_ctx context{};
  std::string digest(SHA256_DIGEST_SIZE, '\0');
  sha256_init(&context);
  sha256_update(&context, board_script().size(),
                reinterpret_cast<const std::uint8_t*>(board_script().data()));
  sha256_digest(&context, digest.size(), reinterpret_cast<std::uint8_t*>(digest.data()));
  return fmt::format("script-src 'sha256-{}'", base64(digest));
}

}  // namespace plypipe::report
