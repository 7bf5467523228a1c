#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "games/game.hpp"
#include "io/input.hpp"
#include "io/output.hpp"

namespace plypipe::inline formats {

// Gives records one at a time.
class GameSource {
 public:
  virtual ~GameSource() = default;

  virtual std::optional<Game> next() = 0;
  virtual std::optional<double> share_read() const = 0;  // For Progress.
  virtual std::string unit() const { return "games"; }
};

// Reads games in any format and compression, on the calling thread. Bad games are reported and skipped.
// Throws Error for unreadable input, for input without one readable game, for a bad game if `strict`, and for
// a cut-off stream, each after giving all that came before.
class GameReader : public GameSource {
 public:
  GameReader(const InputOptions& input, GameDetail detail, const Log& log);
  // Reads a stream that is already open, in place of `input.paths`.
  GameReader(Input stream, const InputOptions& input, GameDetail detail, const Log& log);
  GameReader(const GameReader&) = delete;
  GameReader& operator=(const GameReader&) = delete;
  ~GameReader() override;

  std::optional<Game> next() override;
  std::optional<double> share_read() const override;
  const Game* peek();      // What `next` will give, or null.
  bool has_ready() const;  // Whether a game has been read ahead, so that `next` need not wait for input.
  void stop_early();       // In place of reading to the end. Throws if a cut was met.
  void interrupt();        // From any thread: ends the input, and so a `next` that waits on a slow pipe.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Job {
  unsigned thread;       // From 0, for the sake of per-thread state.
  std::uint64_t number;  // Of the game, from 1, if it came from a GameSource.
};

// A pass that turns each game into a value on any thread, and delivers the values in input order.
template <class Value>
struct GameMap {
  // The value is one that was emitted earlier, so that its buffers keep their room.
  std::function<void(const Game&, Value&, Job)> work;
  std::function<bool(Value&)> emit;  // One call at a time. False stops the pass.
  std::function<void()>
      flush;  // Optional. Called whenever the pass may have to wait, so that slow streams flow.
};

// Which games a pass wants, and what of them.
struct GameQuery {
  GameDetail detail;
  // Optional; runs on any thread. Sees a game before its moves are read, and drops it by returning
  // false. Its start is not set yet, and its result may be unknown, as that can follow the moves.
  std::function<bool(const Game&)> admit;
};

// A GameMap whose values are known by their places, which keeps the threads out of the templates.
class UntypedGameMap {
 public:
  static constexpr unsigned kSlotsPerThread =
      32;  // Games differ in length tenfold, and none should wait for a long one.

  template <class Value>
  UntypedGameMap(const GameMap<Value>& map, unsigned threads) : threads_(threads), flush_(map.flush) {
    const auto slots = std::make_shared<std::vector<std::vector<Value>>>(threads * kSlotsPerThread);
    work_ = [&map, slots](const Game& game, std::size_t slot, std::size_t index, Job job) {
      std::vector<Value>& values = (*slots)[slot];
      if (index == values.size()) values.emplace_back();
      map.work(game, values[index], job);
    };
    emit_ = [&map, slots](std::size_t slot, std::size_t index) { return map.emit((*slots)[slot][index]); };
  }

  void run(const InputOptions& input, const GameQuery& query, const Log& log) const;
  void run(GameSource& source, const Log& log) const;

 private:
  unsigned threads_;
  std::function<void(const Game&, std::size_t, std::size_t, Job)> work_;
  std::function<bool(std::size_t, std::size_t)> emit_;
  std::function<void()> flush_;
};

// For light work: each thread parses and works on hundreds of games at a time. Fails as a GameReader does.
template <class Value>
void map_games(const InputOptions& input, const GameQuery& query, const GameMap<Value>& map, const Log& log) {
  UntypedGameMap(map, input.threads).run(input, query, log);
}

// For heavy work, such as a search: the threads take one game at a time.
template <class Value>
void map_games(GameSource& source, unsigned threads, const GameMap<Value>& map, const Log& log) {
  UntypedGameMap(map, threads).run(source, log);
}

// The map that writes whatever `append` adds to an empty text.
template <class Append>
GameMap<std::string> writing_to(Output& out, Append append) {
  return {.work =
              [append](const Game& game, std::string& text, Job job) {
                text.clear();
                append(game, text, job);
              },
          .emit =
              [&out](std::string& text) {
                out.write(text);
                return true;
              },
          .flush = [&out] { out.flush(); }};
}

}  // namespace plypipe::inline formats
