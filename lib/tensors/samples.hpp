#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "chess/notation.hpp"
#include "games/game.hpp"
#include "tensors/formats.hpp"

namespace plypipe::tensors {

// A sample is a position, what was known in it, and what came of it; see plypipe-tensors(5).
enum class SampleField {
  Board,
  Legal,
  Move,
  Elo,
  OpponentElo,
  Speed,
  Clock,
  OpponentClock,
  Result,
  Eval,
  Game,
  Ply,
  Side,
  Increment,
  Spent,
  HalfmoveClock,
  Tokens,  // From here on they are large, and come only on request.
  Shares,
  Fen,
  Id,
  Default  // Stands for all before Tokens.
};
inline constexpr std::array<std::string_view, 21> kSampleFieldNames{
    "board",          "legal",          "move",   "elo",    "opponent_elo", "speed", "clock",
    "opponent_clock", "result",         "eval",   "game",   "ply",          "side",  "increment",
    "spent",          "halfmove_clock", "tokens", "shares", "fen",          "id",    "default"};

// What a model is given.
struct SampleShape {
  static constexpr std::size_t kMostHistory = 63, kMostContext = 4096;

  std::vector<SampleField> fields;  // None is the same as Default.
  DenseLayout layout;
  std::size_t context = 256;  // The length of Tokens.

  std::vector<SampleField> distinct_fields() const;  // With Default spelt out.
};

// Whether only the record of a game can tell it, so that a model which plays has to do without.
bool is_hindsight(SampleField field);

struct Sample {
  std::span<const Position> line;  // Ends in the position, after as many earlier ones as the layout shows.
  std::span<const Move> moves;     // All that led to it.
  std::span<const Move> legal;
  std::optional<int> elo, opponent_elo;
  Speed speed = Speed::Unknown;
  std::optional<double> clock, opponent_clock, increment;  // In seconds.

  // Hindsight.
  Move move{};
  std::optional<double> spent;
  std::span<const MoveShare> shares;
  Result result = Result::Unknown;
  WhiteScore eval;
  std::uint64_t game = 0;  // hash_of_play
  std::string_view id;
};

// Numbers the moves of a game as one side sees them.
class MoveNumbering {
 public:
  MoveNumbering(const DenseLayout& layout, const Position& position)
      : flip_(layout.viewer(position) == White ? 0 : kBothRanks), chess960_(position.chess960()) {}

  std::uint16_t operator()(Move move) const {
    return ids_.of(std::bit_cast<Move>(static_cast<std::uint16_t>(move.bits() ^ flip_)), chess960_);
  }

 private:
  static constexpr int kBothRanks = 56 | 56 << 6;

  const MoveIds& ids_ = move_ids();
  int flip_;
  bool chess960_;
};

enum class Ones { Bits, Bytes };  // How the board and the legal moves are stored.

// Lays samples out as rows of one size, for training and for play alike.
class SampleEncoder {
 public:
  SampleEncoder(const SampleShape& shape, Ones ones);

  bool has(SampleField field) const;
  const DenseLayout& layout() const { return layout_; }
  std::size_t row_size() const { return row_size_; }
  std::string npy_fields() const;

  // A sample stream is its header, blocks of rows that each begin with their count, and its trailer.
  std::string stream_header() const;
  static std::string stream_trailer(std::uint64_t samples_of_all_portions);

  void append(std::string& out, const Sample& sample) const;  // Throws Error for an id that is too long.

 private:
  struct Column {
    SampleField field;
    std::vector<std::size_t> shape;
    std::size_t offset;
  };

  void put(char* at, SampleField field, const Sample& sample) const;
  void put_tokens(char* at, const Sample& sample) const;

  std::vector<Column> columns_;
  DenseLayout layout_;
  std::size_t context_;
  Ones ones_;
  std::size_t row_size_ = 0;
};

}  // namespace plypipe::tensors
