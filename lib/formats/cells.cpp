#include "formats/cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/pgn/lexer.hpp"
#include "games/values.hpp"
#include "io/csv.hpp"

namespace plypipe::inline formats {
namespace {

template <class T, class Parse>
void read_list(std::string_view cell, std::string_view name, GameBuilder& builder,
               std::vector<std::optional<T>>& out, const Parse& parse) {
  out.clear();
  const std::string words = words_of_list(cell);
  for (const std::string_view word : split_words(words)) {
    out.push_back(parse(word));
    if (!out.back() && !means_missing(word))
      builder.fail(Fault::Malformed, fmt::format("\"{}\" holds {}", name, excerpt(word)));
  }
}

void require_one_a_ply(std::size_t entries, std::string_view name, GameBuilder& builder) {
  if (const std::size_t plies = builder.game().moves.size(); entries != 0 && entries != plies)
    builder.fail(Fault::Malformed,
                 fmt::format("\"{}\" needs one entry for each of the {} plies", name, plies));
}

// The first clock is about the base time, which shows the unit. Sixty times that is a base in minutes.
bool in_centiseconds(const Game& game) {
  const auto period = first_period(game.time_control);
  if (game.clocks.empty() || !game.clocks[0] || game.clocks[0]->count() % 1000 != 0) return false;
  if (!period || period->base == 0) return game.clocks.size() == game.moves.size() + 1;
  const double ratio = static_cast<double>(game.clocks[0]->count()) / 1000 / period->base;
  return ratio > 80 && ratio < 120;
}

}  // namespace

bool is_among(std::string_view cell, std::string_view words) {
  for (std::string_view word; !(word = take_word(words)).empty();)
    if (equal_ignoring_case(cell, word)) return true;
  return false;
}

bool is_true(std::string_view cell) { return is_among(cell, "true 1 1.0"); }

std::optional<double> number_in(std::string_view cell) {
  if (const auto number = parse_number<double>(cell)) return number;
  std::string plain(trim(plain_ascii(cell)));
  const std::size_t comma = plain.find(',');
  if (comma != std::string::npos && plain.size() - comma != 4) plain[comma] = '.';
  return parse_number<double>(plain);
}

bool is_list(std::string_view cell) {
  std::string storage;
  return cell.starts_with('[') && cell.ends_with(']') && !cell.starts_with("[%") &&
         !starts_quoted_tag(padded_copy(cell.substr(0, 80), storage).data());
}

std::string words_of_list(std::string_view cell) {
  constexpr std::string_view kPythonChess = "Move.from_uci(";
  const std::string plain = plain_ascii(cell);
  std::string words;
  for (cell = plain; !cell.empty();) {
    if (cell.starts_with(kPythonChess)) cell.remove_prefix(kPythonChess.size() - 1);
    words += std::string_view("[](),\"'").find(cell.front()) == std::string_view::npos ? cell.front() : ' ';
    cell.remove_prefix(1);
  }
  return words;
}

std::optional<Result> parse_outcome_for(Color side, std::string_view cell) {
  if (is_among(cell, "win won 1 1.0")) return win_for(side);
  if (is_among(cell, "loss lose lost checkmated resigned timeout abandoned 0 0.0")) return win_for(~side);
  if (is_among(cell, "draw drawn agreed repetition stalemate insufficient 50move timevsinsufficient 0.5"))
    return Result::Draw;
  return std::nullopt;
}

std::optional<Color> parse_color(std::string_view cell) {
  const auto winner = parse_winner(cell);
  if (!winner || winner == Result::Draw) return std::nullopt;
  return winner == Result::WhiteWins ? White : Black;
}

bool is_like_fen(std::string_view cell) {
  const bool has_mover = mover_in_fen(cell).has_value();
  return has_mover && std::ranges::count(take_word(cell), '/') == 7;
}

std::optional<Color> mover_in_fen(std::string_view fen) {
  take_word(fen);
  const std::string_view side = take_word(fen);
  if (side.size() != 1 || (to_lower(side[0]) != 'w' && to_lower(side[0]) != 'b')) return std::nullopt;
  return to_lower(side[0]) == 'w' ? White : Black;
}

std::optional<double> parse_timestamp(std::string_view cell) {
  constexpr double kSmallest = 1e8;  // Above any YYYYMMDD.
  std::string number(cell);
  std::ranges::replace(number, ',', '.');
  const auto timestamp = parse_number<double>(number);
  return timestamp >= kSmallest ? timestamp : std::nullopt;
}

void read_clock_list(std::string_view cell, bool from_lichess, GameBuilder& builder) {
  if (cell.empty()) return;
  Game& game = builder.game();
  read_list(cell, "clocks", builder, game.clocks, parse_clock);
  // Lichess also gives the clock at a resignation.
  if (!from_lichess && !in_centiseconds(game))
    return require_one_a_ply(game.clocks.size(), "clocks", builder);
  for (auto& clock : game.clocks)
    if (clock) *clock /= 100;
}

void read_eval_list(std::string_view cell, GameBuilder& builder) {
  if (cell.empty()) return;
  read_list(cell, "evals", builder, builder.game().evals, parse_centipawns_eval);
  require_one_a_ply(builder.game().evals.size(), "evals", builder);
}

}  // namespace plypipe::inline formats
