#include "evaluation/puzzles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "io/csv.hpp"
#include "io/input.hpp"

namespace plypipe::evaluation {
namespace {

std::vector<std::string> cells_of(std::string_view line) {
  std::vector<std::string> cells;
  split_csv_row(line, ',', &cells);
  return cells;
}

std::optional<PuzzleColumns> parse_header(std::string_view line) {
  if (line.find("PuzzleId") == std::string_view::npos) return std::nullopt;
  const auto names = cells_of(line);
  const auto place = [&](std::string_view name) -> std::size_t {
    return std::find(names.begin(), names.end(), name) - names.begin();
  };
  const PuzzleColumns columns = {place("PuzzleId"), place("FEN"), place("Moves"), place("Rating"),
                                 names.size()};
  if (std::max({columns.id, columns.fen, columns.moves, columns.rating}) == names.size()) return std::nullopt;
  return columns;
}

}  // namespace

Game parse_puzzle(std::string_view line, const PuzzleColumns& columns) {
  const auto cells = cells_of(line);
  if (cells.size() < columns.count)
    throw Error(fmt::format("the row has {} of {} fields", cells.size(), columns.count));

  Game puzzle;
  puzzle.id = cells[columns.id];
  puzzle.start = parse_fen(cells[columns.fen]);
  const auto rating = parse_number<std::uint16_t>(cells[columns.rating]);
  if (!rating && !cells[columns.rating].empty())
    throw Error(excerpt(cells[columns.rating]) + " is not a rating");
  (puzzle.start.mover() == White ? puzzle.black_elo : puzzle.white_elo) = rating;

  Position position = puzzle.start;
  for (const std::string_view word : split_words(cells[columns.moves])) {
    const Move move = find_uci_move(position, word);
    if (!move) throw Error(fmt::format("move {} is not legal here", excerpt(word)));
    puzzle.moves.push_back(move);
    position.play(move);
  }
  if (puzzle.moves.size() < 2) throw Error("there is no move to find");
  return puzzle;
}

bool holds_puzzles(Input& input) {
  const std::string_view line = input.peek(256);
  if (parse_header(line)) return true;
  if (line.starts_with('{') || line.starts_with('[')) return false;
  const auto cells = cells_of(line);
  return cells.size() >= 3 && std::count(cells[1].begin(), cells[1].end(), '/') == 7;
}

PuzzleReader::PuzzleReader(Input first, InputOptions input, const Log& log)
    : input_(std::move(input)), log_(log), lines_(std::move(first)), rejects_(input_, "puzzle", log) {}

std::optional<Game> PuzzleReader::next() {
  while (const auto line = next_line()) {
    if (const auto header = parse_header(*line)) {
      columns_ = *header;
      rejects_.keep(std::string(*line) + '\n');
    } else if (!trim(*line).empty()) {
      try {
        ++records_;
        return parse_puzzle(*line, columns_);
      } catch (const Error& error) {
        rejects_.keep(std::string(*line) + '\n');
        rejects_.reject(fmt::format("{}: puzzle {}", lines_->where(), records_), error.what());
      }
    }
  }
  rejects_.finish("the input", records_ > 0 ? std::optional(records_) : std::nullopt);
  return std::nullopt;
}

std::optional<double> PuzzleReader::share_read() const {
  return lines_ && input_.paths.size() == 1 ? lines_->input().share_read() : std::nullopt;
}

std::optional<std::string_view> PuzzleReader::next_line() {
  while (lines_) {
    if (const auto line = rejects_.next_line(*lines_)) return line;
    lines_.reset();
    columns_ = {};
    if (files_opened_ < input_.paths.size()) lines_.emplace(open_text(input_.paths[files_opened_++], log_));
  }
  return std::nullopt;
}

}  // namespace plypipe::evaluation
