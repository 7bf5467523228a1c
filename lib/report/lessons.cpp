#include "report/lessons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "base/error.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "formats/reader.hpp"
#include "io/display.hpp"
#include "report/board.hpp"

namespace plypipe::report {
namespace {

constexpr std::size_t kMostBoards = 20;

// Any other kind of address could run code, or open a file.
std::string link_html(std::string_view address) {
  const std::string start = lower_case(address.substr(0, 8));
  if (!start.starts_with("https://") && !start.starts_with("http://")) return "";
  return fmt::format(R"( <a href="{}" rel="noreferrer">The game</a>)", html_text(printable(address)));
}

// The title and the words are text, and the rest is HTML.
std::string card(std::string_view title, std::string_view board, std::string_view words,
                 std::string_view link) {
  return fmt::format("<article>\n<h3>{}</h3>\n{}<p class=\"note\">{}{}</p>\n</article>\n",
                     html_text(printable(title)), board, html_text(printable(words)), link);
}

// A move teaches most if it lost more than peers do there, and a slightly better player has learned to avoid
// it.
std::vector<const ReviewedMove*> best_lessons(const Review& review) {
  constexpr int kMostOfAGame = 2;
  std::vector<const ReviewedMove*> all, best;
  for (const ReviewedMove& move : review.moves)
    if (!move.played.empty() && !move.better.empty()) all.push_back(&move);
  std::ranges::stable_sort(all, std::greater(), [](const ReviewedMove* move) {
    return (move->loss - move->expected_loss) * move->chance_above * (1 + move->chance_above - move->chance);
  });
  std::map<std::size_t, int> of_game;
  std::set<std::string> positions;
  for (const ReviewedMove* move : all)
    if (best.size() < kMostBoards && positions.insert(to_fen(move->position)).second &&
        ++of_game[move->game] <= kMostOfAGame)
      best.push_back(move);
  return best;
}

std::string lesson_html(const ReviewedMove& move, const ReviewedGame& game) {
  std::string title = numbered(move.position, move.played.front()) + ", " +
                      (move.judgment == "inaccuracy" ? "an " : "a ") + move.judgment;
  if (!game.opponent.empty()) title += " against " + printable(game.opponent, 24);
  std::string words = fmt::format(
      "It lost {:.0f} points of winning chances. Of players rated {}, {:.0f}% find a sound move here, and "
      "{:.0f}% of those 200 points higher.",
      move.loss, game.peer_elo ? std::to_string(*game.peer_elo) : "alike", 100 * move.chance,
      100 * move.chance_above);
  if (move.clock) words += fmt::format(" {:.0f} s were left.", *move.clock);
  if (!game.date.empty()) words += fmt::format(" {}.", game.date);
  return card(title,
              board_html({move.position, game.side, {{"Played", move.played}, {"Better", move.better}}}),
              words, link_html(game.link));
}

}  // namespace

ShownGame read_first_game(TsvReader& table) {
  const auto text = [&table](std::string_view name) { return cell_if_any(table, name); };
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

Puzzles read_puzzles(Input input) {
  Puzzles puzzles;
  if (trim(input.peek(4096)).find('\n') == std::string_view::npos) {  // A header alone.
    input.throw_if_failed();
    return puzzles;
  }
  const std::string name = input.name();
  const Log log = Log::silent();
  InputOptions options;
  options.strict = true;
  GameReader reader(std::move(input), options, {}, log);
  while (auto puzzle = reader.next()) {
    ++puzzles.count;
    if (puzzle->moves.size() < 2) throw Error(name, "holds a row that is no puzzle");
    if (puzzles.last.size() == kMostBoards) puzzles.last.erase(puzzles.last.begin());
    puzzles.last.push_back(*std::move(puzzle));
  }
  std::ranges::stable_sort(puzzles.last, {},
                           [](const Game& puzzle) { return parse_number<int>(puzzle.tag("Rating")); });
  return puzzles;
}

std::string game_html(const ShownGame& game, std::string_view name) {
  return fmt::format("<article class=\"wide\">\n<h3>{}</h3>\n{}</article>\n",
                     html_text(printable(game.title.empty() ? name : game.title)),
                     board_html({.start = game.start, .lines = {{"", game.moves}}, .shows_end = true}));
}

std::string lessons_html(const Review& review) {
  std::string out;
  for (const ReviewedMove* move : best_lessons(review)) out += lesson_html(*move, review.games[move->game]);
  return out;
}

std::string puzzles_html(const Puzzles& puzzles) {
  std::string out;
  for (const Game& puzzle : puzzles.last) {
    const Position start = after(puzzle.start, puzzle.moves.front());
    const Board board{start,
                      start.mover(),
                      {{"Solution", {puzzle.moves.begin() + 1, puzzle.moves.end()}}},
                      puzzle.moves.front(),
                      true};
    const std::string_view rating = puzzle.tag("Rating");
    out +=
        card(start.mover() == White ? "White to move" : "Black to move", board_html(board),
             rating.empty() ? "" : fmt::format("Rated about {}.", rating), link_html(puzzle.tag("GameUrl")));
  }
  if (puzzles.count > puzzles.last.size() || puzzles.count == 0)
    out += fmt::format("<p class=\"wide note\">{}</p>\n",
                       puzzles.count == 0 ? "These games gave no puzzle."
                                          : fmt::format("These are the last {} of {}.", puzzles.last.size(),
                                                        counted(puzzles.count, "puzzle")));
  return out;
}

}  // namespace plypipe::report
