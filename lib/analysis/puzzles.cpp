#include "analysis/puzzles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "chess/fen.hpp"
#include "chess/move_text.hpp"
#include "io/csv.hpp"
#include "io/input.hpp"

namespace plypipe {
namespace {

constexpr std::uint64_t kMostWarnings = 20;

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

PuzzleReader::PuzzleReader(Input first, GameInput input, const Log& log)
    : input_(std::move(input)), log_(log), lines_(std::move(first)) {
  if (!input_.rejects_path.empty()) rejects_.emplace(input_.rejects_path);
}

std::optional<Game> PuzzleReader::next() {
  while (const auto line = next_line()) {
    if (const auto header = parse_header(*line)) {
      columns_ = *header;
      if (rejects_) rejects_->write(std::string(*line) + '\n');
    } else if (!trim(*line).empty()) {
      try {
        Game puzzle = parse_puzzle(*line, columns_);
        ++good_;
        return puzzle;
      } catch (const Error& error) {
        reject(*line, error.what());
      }
    }
  }
  finish();
  if (good_ == 0 && bad_ > 0) throw Error("the input holds no readable puzzle");
  return std::nullopt;
}

std::optional<double> PuzzleReader::share_read() const {
  return lines_ && input_.paths.size() == 1 ? lines_->input().share_read() : std::nullopt;
}

std::optional<std::string_view> PuzzleReader::next_line() {
  while (lines_) {
    try {
      if (const auto line = lines_->next()) return line;
    } catch (const TruncatedError& error) {
      if (!input_.allow_truncated) {
        finish();
        throw;
      }
      log_.note(error.what());
    }
    lines_.reset();
    columns_ = {};
    if (files_opened_ < input_.paths.size()) lines_.emplace(open_text(input_.paths[files_opened_++], log_));
  }
  return std::nullopt;
}

void PuzzleReader::reject(std::string_view line, std::string_view cause) {
  if (rejects_) rejects_->write(std::string(line) + '\n');
  const std::string place = fmt::format("{}: puzzle {}", lines_->where(), good_ + ++bad_);
  if (input_.strict) {
    finish();
    throw Error(place, cause);
  }
  if (bad_ <= kMostWarnings) log_.note(fmt::format("{}: {}; skipped", place, cause));
}

void PuzzleReader::finish() {
  if (bad_ > kMostWarnings) log_.note(fmt::format("skipped {} puzzles in all", bad_));
  if (rejects_) rejects_->finish();
  rejects_.reset();
}

}  // namespace plypipe
