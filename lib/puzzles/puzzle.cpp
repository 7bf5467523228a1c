#include "puzzles/puzzle.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "chess/exchange.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "io/csv.hpp"

namespace plypipe::puzzles {
namespace {

constexpr std::array<std::string_view, 10> kLichessColumns{
    "PuzzleId",   "FEN",     "Moves",  "Rating",  "RatingDeviation",
    "Popularity", "NbPlays", "Themes", "GameUrl", "OpeningTags"};

}  // namespace

std::string_view flaw_of(const Game& record) {
  constexpr std::size_t kMostPlies = 100;
  if (record.start.is_standard_start()) return "it is a whole game";
  if (record.moves.empty() || record.moves.size() % 2 != 0)
    return "its moves must be the opponent's mistake and a solution that ends with the solver's move";
  return record.moves.size() > kMostPlies ? "it has over 100 plies" : "";
}

std::vector<Move> right_moves(const Position& position, Move solution) {
  if (!is_checkmate(after(position, solution))) return {solution};
  std::vector<Move> mates;
  for (const Move move : legal_moves(position))
    if (is_checkmate(after(position, move))) mates.push_back(move);
  return mates;
}

int material_lead(const Position& position, Color side) {
  int lead = 0;
  for (const Square square : Squares(position.occupied()))
    lead += (position.color_on(square) == side ? 1 : -1) * kPieceValues[position.type_on(square)];
  return lead;
}

std::uint64_t key_of(const Game& puzzle) {
  return static_cast<std::uint64_t>(position_key(after(puzzle.start, puzzle.moves.front())));
}

// Letters alone, since spreadsheets take some ids with digits for numbers.
void give_id(Game& puzzle) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  constexpr std::size_t kIdLength = 10;
  if (puzzle.id.empty())
    for (std::uint64_t key = key_of(puzzle); puzzle.id.size() < kIdLength; key /= kLetters.size())
      puzzle.id += kLetters[key % kLetters.size()];
  set_tag(puzzle, "PuzzleId", puzzle.id);
}

void set_tag(Game& puzzle, std::string_view name, std::string value) {
  const auto tag = std::ranges::find(puzzle.tags, name, &Tag::name);
  if (tag == puzzle.tags.end()) {
    if (!value.empty()) puzzle.tags.push_back({std::string(name), std::move(value)});
  } else if (value.empty()) {
    puzzle.tags.erase(tag);
  } else {
    tag->value = std::move(value);
  }
}

std::string puzzles_header(GameFormat format) {
  return format == GameFormat::Csv ? join(kLichessColumns, ",") + '\n' : std::string(format_header(format));
}

std::string text_of(const Game& puzzle, GameFormat format) {
  std::string out;
  if (format != GameFormat::Csv) {
    append_game(out, puzzle, format);
    return out;
  }
  append_csv_text(out, puzzle.id);
  append_fen(out += ',', puzzle.start);
  append_uci(out += ',', puzzle.moves, puzzle.start.chess960());
  for (const std::string_view column : std::span(kLichessColumns).subspan(3)) {
    const std::string_view cell = puzzle.tag(column);
    out += ',';
    // Popularity may be negative, and is then no formula.
    if (parse_number<int>(cell))
      out += cell;
    else
      append_csv_text(out, cell);
  }
  return out + '\n';
}

bool is_lichess_column(std::string_view name) { return find_name(kLichessColumns, name).has_value(); }

}  // namespace plypipe::puzzles
