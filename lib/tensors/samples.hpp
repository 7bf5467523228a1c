#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "games/moves.hpp"
#include "tensors/formats.hpp"
#include "tensors/positions.hpp"

namespace plypipe::tensors {

// A sample is a position, the move that was played in it, and what was known then; see plypipe-tensors(5).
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
  Side
};
inline constexpr std::array<std::string_view, 13> kSampleFieldNames{
    "board",          "legal",  "move", "elo",  "opponent_elo", "speed", "clock",
    "opponent_clock", "result", "eval", "game", "ply",          "side"};

struct Sampling {
  std::vector<SampleField> fields;
  MoveSelection moves;
  std::size_t per_game = 0;  // The most, or 0 for all.
  std::size_t shuffle = 0;   // Samples in the buffer.
  Seed seed{1};
};

struct Turn {
  Position position;
  std::size_t index;  // Of the move played in it.
};

// The turns of a game that become samples, in order.
std::vector<Turn> sampled_turns(const Game& game, const Sampling& sampling, const DropRules& rules);

// Lays samples out as rows of one size.
class SampleEncoder {
 public:
  enum class Ones { Bits, Bytes };  // How the board and the legal moves are stored.

  struct GameFacts {
    explicit GameFacts(const Game& of) : game(of), hash(hash_of_play(of)), speed(speed_of(of.time_control)) {}

    const Game& game;
    std::uint64_t hash;
    Speed speed;
  };

  SampleEncoder(const std::vector<SampleField>& fields, const DenseLayout& layout, double eval_scale,
                Ones ones);

  std::size_t row_size() const { return row_size_; }
  std::string npy_fields() const;
  std::string stream_header() const;

  void append(std::string& out, const GameFacts& facts, const Turn& turn) const;

 private:
  struct Column {
    SampleField field;
    std::string_view type;  // In numpy's notation.
    std::vector<std::size_t> shape;
    std::size_t offset;
  };

  void put(char* at, SampleField field, const GameFacts& facts, const Turn& turn) const;

  std::vector<Column> columns_;
  DenseLayout layout_;
  double eval_scale_;
  Ones ones_;
  std::size_t row_size_ = 0;
};

// Mixes rows of one size: once it is full, each new row pushes a random one out.
class ShuffleBuffer {
 public:
  ShuffleBuffer(std::size_t rows, std::size_t row_size, Seed seed)
      : capacity_(rows), row_size_(row_size), random_(seed) {}

  void add(std::string_view rows, std::string& out);
  bool take(std::string& out);  // A random row. False if none is left.

 private:
  std::size_t capacity_, row_size_;
  Random random_;
  std::string rows_;
};

}  // namespace plypipe::tensors
