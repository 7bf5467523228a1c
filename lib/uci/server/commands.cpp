#include "uci/server/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"

namespace plypipe::uci {
namespace {

constexpr std::array<std::string_view, 9> kNumberWords = {"wtime", "btime", "winc", "binc",    "movestogo",
                                                          "depth", "nodes", "mate", "movetime"};

bool takes_number(std::string_view word) { return std::ranges::count(kNumberWords, word) > 0; }

bool is_go_word(std::string_view word) {
  return takes_number(word) || word == "infinite" || word == "ponder" || word == "searchmoves";
}

// Removes the words up to `last`, and that too. Returns those before it, with single spaces.
std::string take_until(std::string_view& text, std::string_view last) {
  std::string taken;
  for (auto word = take_word(text); !word.empty() && word != last; word = take_word(text))
    taken.append(taken.empty() ? "" : " ").append(word);
  return taken;
}

// Removes and returns the next word, unless it begins another part of `go`.
std::string_view take_argument(std::string_view& text) {
  std::string_view rest = text;
  const std::string_view word = take_word(rest);
  if (is_go_word(word)) return {};
  text = rest;
  return word;
}

// A clock can run below zero, and a limit of zero would mean no move at all.
void set_limit(engine::Limits& limits, std::string_view word, std::int64_t number, Color mover) {
  const engine::Millis time(std::clamp<std::int64_t>(number, 0, 1'000'000'000'000));
  const int count = static_cast<int>(std::clamp<std::int64_t>(number, 1, 10000));
  if (word == (mover == White ? "wtime" : "btime")) limits.time_left = time;
  if (word == (mover == White ? "winc" : "binc")) limits.increment = time;
  if (word == (mover == White ? "btime" : "wtime")) limits.opponent_time_left = time;
  if (word == "movetime") limits.move_time = time;
  if (word == "movestogo" && number > 0) limits.moves_to_go = count;
  if (word == "depth") limits.depth = count;
  if (word == "mate") limits.mate = count;
  if (word == "nodes") limits.nodes = std::max<std::int64_t>(number, 1);
}

void read_search_moves(std::string_view& text, const Position& position, GoCommand& go) {
  for (auto word = take_argument(text); !word.empty(); word = take_argument(text)) {
    const Move move = find_uci_move(position, word);
    if (!move)
      go.complaints.push_back(fmt::format("searchmoves: {} is not a legal move", excerpt(word)));
    else if (std::ranges::count(go.candidates, move) == 0)
      go.candidates.push_back(move);
  }
}

}  // namespace

bool has_word(std::string_view text, std::string_view word) {
  return std::ranges::count(split_words(text), word) > 0;
}

History parse_position_command(std::string_view text, bool chess960) {
  const std::string_view kind = take_word(text);
  const std::string fen = take_until(text, "moves");
  if (kind != "fen" && kind != "startpos") throw Error("expected startpos or fen, not " + excerpt(kind));
  if (kind == "startpos" && !fen.empty()) throw Error("expected moves, not " + excerpt(fen));
  constexpr int kStandardStart = 518;
  History game{kind == "fen" ? parse_fen(fen, chess960)
               : chess960    ? chess960_start(kStandardStart)
                             : Position()};
  for (const std::string_view word : split_words(text)) {
    const Move move = find_uci_move(game.now, word);
    if (!move)
      throw Error(fmt::format("ply {}: {} is not a legal move", game.moves.size() + 1, excerpt(word)));
    game.play(move);
  }
  return game;
}

engine::OptionSetting parse_setoption_command(std::string_view text) {
  if (take_word(text) != "name") throw Error("expected name NAME [value VALUE]");
  std::string name = take_until(text, "value");
  return {std::move(name), std::string(trim(text))};
}

GoCommand parse_go_command(std::string_view text, const Position& position) {
  GoCommand go;
  const bool endless = go_is_endless(text);
  for (auto word = take_word(text); !word.empty(); word = take_word(text)) {
    if (word == "infinite" || word == "ponder") continue;
    if (word == "searchmoves") {
      read_search_moves(text, position, go);
    } else if (!takes_number(word)) {
      go.complaints.push_back("unknown word " + excerpt(word));
    } else if (const auto value = take_argument(text);
               const auto number = parse_number<std::int64_t>(value)) {
      set_limit(go.limits, word, *number, position.mover());
    } else {
      go.complaints.push_back(fmt::format("{}: {} is not a whole number", word, excerpt(value)));
    }
  }

  engine::Limits& limits = go.limits;
  if (endless) limits = {};
  if (!endless && !limits.any()) {
    go.complaints.emplace_back("no limit for the side to move; searching one ply");
    limits.depth = 1;
  }
  if (go.candidates.empty()) {
    const MoveList legal = legal_moves(position);
    go.candidates.assign(legal.begin(), legal.end());
  }
  return go;
}

bool go_is_endless(std::string_view text) {
  if (has_word(text, "infinite")) return true;
  auto words = split_words(text);
  std::erase(words, "ponder");
  return words.empty() || (words[0] == "searchmoves" && std::ranges::none_of(words, takes_number));
}

}  // namespace plypipe::uci
