#include "report/diagrams.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"

namespace plypipe::report {
namespace {

constexpr std::size_t kBoards = 6;
constexpr int kSquare = 25, kBoardStep = 8 * kSquare + 10;

// Both colours use the solid figures. The selector after the pawn keeps it from becoming an emoji.
constexpr std::array<std::string_view, 6> kFigurines{"♟\uFE0E", "♞", "♝", "♜", "♛", "♚"};

std::string numbered(const Position& position, Move move) {
  return fmt::format("{}{} {}", position.move_number(), position.mover() == White ? "." : "...",
                     to_san(position, move));
}

// The position after the move, whose squares are marked.
std::string board_svg(const Position& before, Move move) {
  constexpr std::array<std::string_view, 4> kShades{"#b58863", "#f0d9b5", "#aaa23a", "#cdd26a"};
  const Position position = after(before, move);
  std::string squares, pieces;
  for (int index = 0; index < 64; ++index) {
    const auto square = static_cast<Square>(index);
    const int left = index % 8 * kSquare, top = (7 - index / 8) * kSquare;
    const bool marked = square == move.from() || square == uci_target(move, false);
    squares += fmt::format(R"(<rect x="{0}" y="{1}" width="{2}" height="{2}" fill="{3}"/>)", left, top,
                           kSquare, kShades[(index + index / 8) % 2 + (marked ? 2 : 0)]);
    for (const Color color : {White, Black})
      if ((position.pieces(color) >> index & 1) != 0)
        pieces +=
            fmt::format(R"(<text x="{}" y="{}" fill="{}">{}</text>)", left + kSquare / 2.0, top + kSquare - 4,
                        color == White ? "white" : "black", kFigurines[position.type_on(square)]);
  }
  return fmt::format(
      R"(<g shape-rendering="crispEdges">{}</g><g font-size="24" stroke="black" stroke-width="1.2" )"
      R"(paint-order="stroke">{}</g><text x="{}" y="{}" font-size="13">{}</text>)",
      squares, pieces, 4 * kSquare, 8 * kSquare + 17, numbered(before, move));
}

}  // namespace

ShownGame read_first_game(TsvReader& table) {
  const auto text = [&](std::string_view name) {
    const auto column = table.find(name);
    return std::string(column ? table.text(*column) : "");
  };
  ShownGame game;
  for (Position now; table.next(); now.play(game.moves.back())) {
    if (!game.moves.empty() && text("fen") != to_fen(now)) break;
    try {
      if (game.moves.empty()) game.start = now = parse_fen(text("fen"));
      game.moves.push_back(find_move(now, text("san")));
      if (!game.moves.back()) throw Error(excerpt(text("san")) + " is not a legal move");
    } catch (const Error& error) {
      throw Error(table.where(), error.what());
    }
    if (game.moves.size() > 1 || text("player").empty() || text("opponent").empty()) continue;
    const bool white = now.mover() == White;
    game.title = fmt::format("{} against {}", text(white ? "player" : "opponent"),
                             text(white ? "opponent" : "player"));
    if (!text("result").empty()) game.title += ", " + text("result");
  }
  if (game.moves.empty()) throw Error(table.name(), "holds no move");
  return game;
}

std::string movetext(const ShownGame& game) {
  std::string out;
  for (Position now = game.start; const Move move : game.moves) {
    out += (now.mover() == White || out.empty() ? numbered(now, move) : to_san(now, move)) + ' ';
    now.play(move);
  }
  return out;
}

std::string diagrams_svg(const ShownGame& game) {
  const std::size_t boards = std::min(kBoards, game.moves.size());
  std::string out = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" text-anchor="middle" font-family="sans-serif">)"
      R"(<rect width="100%" height="100%" fill="white"/>)",
      kBoards * kBoardStep, 8 * kSquare + 30);
  Position now = game.start;
  for (std::size_t ply = 0, board = 0; ply < game.moves.size(); now.play(game.moves[ply++]))
    if (ply + 1 == (board + 1) * game.moves.size() / boards)
      out += fmt::format("\n<g transform=\"translate({} 5)\">{}</g>", 5 + board++ * kBoardStep,
                         board_svg(now, game.moves[ply]));
  return out + "\n</svg>\n";
}

}  // namespace plypipe::report
