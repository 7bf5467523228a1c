#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/log.hpp"
#include "games/game.hpp"
#include "io/output.hpp"
#include "io/source.hpp"

namespace plypipe {

// Where games come from, in any format and compression, and what to do about bad ones.
struct GameInput {
  std::vector<std::string> paths;  // "-" is stdin, and so is an empty list.
  unsigned threads = 1;
  bool strict = false;
  bool allow_truncated = false;
  std::string rejects_path;
};

// What a tool needs of each game besides its start, moves and result. What it does without, a reader
// may leave empty to save time.
struct GameDetail {
  bool fields = true;       // Players, ratings, date and the other named fields.
  bool tags = true;         // `tags` and `other_json`.
  bool annotations = true;  // `clocks` and `evals`.
};

// A pass over games that does its work in parallel and delivers the results in input order.
struct GameMap {
  GameDetail detail;
  // Optional; runs on any thread. Sees a game before its moves are read, and drops it by returning
  // false. Its start is not set yet, and its result may be unknown, as that can follow the moves.
  std::function<bool(const Game&)> admit;
  // Runs on any thread. Appends whatever bytes the game becomes, which may be none.
  std::function<void(const Game&, std::string&)> render;
  // Gets each game's bytes, unless there are none, in order and one call at a time. False stops the pass.
  std::function<bool(std::string_view)> emit;
  // Optional. Called after each batch of `emit`s; the place to flush, so that slow streams flow.
  std::function<void()> batch_done;
};

// Bad games are reported and skipped. Throws Error for unreadable input, for input without one readable
// game, for a bad game if `strict`, and for a cut-off stream, each after emitting all that came before.
void map_games(const GameInput& input, const GameMap& map, const Log& log);

// Sets `emit` and `batch_done` so that all bytes go to `out`.
void emit_to(Output& out, GameMap& map);

// The same games one at a time, parsed on the calling thread.
class GameReader {
 public:
  GameReader(const GameInput& input, GameDetail detail, const Log& log);
  // Reads a stream that is already open, in place of `input.paths`.
  GameReader(Input stream, const GameInput& input, GameDetail detail, const Log& log);
  GameReader(const GameReader&) = delete;
  GameReader& operator=(const GameReader&) = delete;
  ~GameReader();

  std::optional<Game> next();
  std::optional<double> share_read() const;  // For Progress.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace plypipe
