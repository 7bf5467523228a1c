#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "chess/position.hpp"
#include "uci/option_table.hpp"

namespace plypipe {

inline constexpr Range kThreadsRange{1, 256};
inline constexpr Range kHashRange{1, 65536};  // In megabytes.

// A position with the way to it.
struct GameSoFar {
  Position start;
  std::vector<Move> moves;
  Position now = start;

  void play(Move move) {
    moves.push_back(move);
    now.play(move);
  }
};

// What `go` asks for. The first limit reached ends the search; with none it runs until it is stopped.
struct GoLimits {
  using Millis = std::chrono::milliseconds;

  std::optional<int> depth, mate;  // In plies, and in moves.
  std::optional<std::uint64_t> nodes;
  std::optional<Millis> move_time;
  std::optional<Millis> time_left;  // The mover's clock.
  Millis increment{};
  std::optional<int> moves_to_go;
  Millis overhead{};  // What a move loses on its way to the clock.
};

struct MoveRequest {
  GameSoFar game;
  std::vector<Move> candidates;  // The legal moves, or those of `searchmoves`. Never empty.
  GoLimits limits;
  std::chrono::steady_clock::time_point asked = std::chrono::steady_clock::now();
};

// What an engine has found so far: one `info` line. All scores are for the mover.
struct Thought {
  enum class Bound { Exact, Lower, Upper };

  int depth = 1, selective_depth = 1;
  int line_number = 1;  // `multipv`
  std::optional<int> centipawns;
  std::optional<int> mate_in;  // In moves; negative when the mover is mated.
  Bound bound = Bound::Exact;
  std::optional<std::array<int, 3>> win_draw_loss;  // Per mille.
  std::uint64_t nodes = 0;
  std::optional<int> hash_full;  // Per mille.
  std::vector<Move> line;
};

// Joins a thinking engine to whoever asked. The flags change on another thread.
struct ThinkingLink {
  std::atomic<bool> stop = false;
  std::atomic<bool> pondering = false;  // The clock does not run yet.
  std::function<void(const Thought&)> report = [](const Thought&) {};
  std::function<void(const std::string&)> say = [](const std::string&) {};  // `info string`
};

struct MoveChoice {
  Move move{};            // No move resigns: `bestmove 0000`.
  Move expected_reply{};  // To ponder on, if there is one.
  std::string unchecked;  // Sent in place of `move`: the word of a model that plays without a legality mask.
};

// What the UCI server needs of an engine. Only one of these calls runs at a time.
class ServedEngine {
 public:
  virtual ~ServedEngine() = default;

  virtual std::string name() const = 0;
  // The server adds those that concern the protocol (see EngineSession).
  virtual void declare_options(OptionTable& options) = 0;
  virtual void new_game() {}
  // May return at any time: the server holds the answer back for `go infinite` and `go ponder`.
  // An Error becomes an `info string` and `bestmove 0000`.
  virtual MoveChoice think(const MoveRequest& request, ThinkingLink& link) = 0;
};

}  // namespace plypipe
