#include "match/openings.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "formats/format.hpp"
#include "formats/reader.hpp"
#include "io/input.hpp"
#include "io/source.hpp"
#include "match/referee.hpp"

namespace plypipe::match {
namespace {

// Games take the streams from 0 up.
constexpr std::uint64_t kShuffleStream = std::uint64_t{1} << 62;
constexpr std::uint64_t kFirstOpeningStream = kShuffleStream + 1;

bool is_blank_or_comment(std::string_view line) { return trim(line).empty() || trim(line)[0] == '#'; }

std::vector<History> read_positions(Input input, bool chess960) {
  std::vector<History> positions;
  LineReader lines(std::move(input));
  while (const auto line = lines.next()) {
    if (is_blank_or_comment(*line)) continue;
    try {
      positions.push_back({parse_fen(*line, chess960)});
    } catch (const Error& error) {
      throw Error(lines.where(), error.what());
    }
  }
  return positions;
}

std::vector<History> read_lines(Input input, const OpeningSettings& settings, const Log& log) {
  std::vector<History> lines;
  GameReader games(std::move(input), {}, {.fields = false, .tags = false, .annotations = false}, log);
  while (auto game = games.next()) {
    if (settings.book_plies && std::ssize(game->moves) > *settings.book_plies)
      game->moves.resize(*settings.book_plies);
    lines.push_back({settings.chess960 ? parse_fen(to_fen(game->start), true) : game->start});
    for (const Move move : game->moves) lines.back().play(move);
  }
  return lines;
}

Referee follow(const History& line) {
  Referee referee(line.start);
  for (const Move move : line.moves) referee.play(move);
  return referee;
}

std::vector<History> read_book(const OpeningSettings& settings, const Log& log) {
  Input input = open_text(settings.book, log);
  std::vector<History> lines = starts_with_position(input.peek(1 << 16))
                                   ? read_positions(std::move(input), settings.chess960)
                                   : read_lines(std::move(input), settings, log);
  const std::size_t dropped = std::erase_if(
      lines, [](const History& line) { return !is_fit_for_engines(line.start) || follow(line).verdict(); });
  if (dropped > 0) {
    log.note(fmt::format("{}: left out {} openings that are already over or have too many pieces",
                         settings.book, dropped));
  }
  if (lines.empty()) throw Error(settings.book, "holds no opening to play from");
  return lines;
}

}  // namespace

Openings::Openings(const OpeningSettings& settings, Seed seed, const Log& log)
    : settings_(settings), seed_(seed) {
  if (!settings.book.empty()) {
    lines_ = read_book(settings, log);
    for (const History& line : lines_) {
      std::string text = to_fen(line.start);
      append_uci(text, line.moves, true);
      book_hash_ = hash_bytes(text, book_hash_);
    }
  } else if (settings.chess960) {
    for (int number = 0; number < 960; ++number) lines_.push_back({chess960_start(number)});
  } else {
    lines_.emplace_back();
  }
  Random(seed, kShuffleStream).shuffle(std::span(lines_));
}

History Openings::opening(std::uint64_t number) const {
  const History& line = lines_[number % lines_.size()];
  Random random(seed_, kFirstOpeningStream + number);
  for (int attempt = 0; attempt < 100; ++attempt) {
    Referee referee = follow(line);
    for (int ply = 0; ply < settings_.plies_drawn() && !referee.verdict(); ++ply) {
      const MoveList moves = legal_moves(referee.game().now);
      referee.play(moves[random.below(moves.size())]);
    }
    if (!referee.verdict()) return referee.game();
  }
  return line;  // So near its end that random moves keep finishing it.
}

std::optional<std::uint64_t> Openings::count() const {
  if (settings_.plies_drawn() > 0) return std::nullopt;
  return lines_.size();
}

}  // namespace plypipe::match
