#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "base/parallel.hpp"
#include "chess/movegen.hpp"
#include "engine/engine.hpp"
#include "formats/reader.hpp"

// Asks engines about the positions of recorded games. An engine that searches gets one game at a time, and a
// model the positions of as many games as fill its batches.

namespace plypipe::evaluation {

// An engine, and the questions that wait for a whole batch. Answers come in the order of asking.
class Questions {
 public:
  using Handler = std::function<void(const engine::Request&, engine::Answer&)>;

  explicit Questions(std::unique_ptr<engine::Engine> engine) : engine_(std::move(engine)) {}

  engine::Engine& engine() { return *engine_; }
  void offer_lines(std::size_t lines);  // Has the engine rank so many moves, as far as it can.

  // `moves` are the legal ones, or if `restricted` some of them, and never none.
  // The record, which may be null, and what the handler uses must last until `settle`.
  void ask(const History& so_far, const MoveList& moves, const engine::Limits& limits, const Game* record,
           Handler handler, bool restricted = false);
  void settle();

 private:
  std::unique_ptr<engine::Engine> engine_;
  std::vector<engine::Request> requests_;  // Those past the handlers are kept for their memory.
  std::vector<Handler> handlers_;
};

// Neighbouring games, which one thread works on.
struct GameGroup {
  std::vector<Game> games;
  std::uint64_t first_number = 1;  // Among the games read.
  std::optional<double> share_read;
};

// Cuts the input into groups. It never waits for more input to fill one, as the writer may wait for answers.
class GroupReader {
 public:
  using Size = std::function<std::size_t(const Game&)>;  // About how many questions a game brings.

  GroupReader(GameReader& source, std::size_t batch_size, Size size);

  bool next(GameGroup& group);
  void interrupt() { source_.interrupt(); }
  unsigned groups_per_thread() const { return wanted_ > 0 ? 4 : UntypedGameMap::kSlotsPerThread; }

 private:
  GameReader& source_;
  std::size_t wanted_;
  Size size_;
  std::uint64_t read_ = 0;
  std::exception_ptr failure_;  // Due after the games that came before it.
};

// Turns each group into a value on any thread, and emits the values in order. Each goes out at once.
template <class Value>
void map_groups(GroupReader groups, unsigned threads,
                const std::function<void(GameGroup&, Value&, unsigned thread)>& work,
                const std::function<void(Value&)>& emit, Output& out, const Log& log) {
  using Slot = std::pair<GameGroup, Value>;
  Progress progress(log, "games");
  ordered_map<Slot>(
      {threads, groups.groups_per_thread()}, [&](Slot& slot) { return groups.next(slot.first); },
      [&](Slot& slot, unsigned thread) {
        try {
          work(slot.first, slot.second, thread);
        } catch (...) {
          groups
              .interrupt();  // Another thread may wait for input from a program that waits for these answers.
          throw;
        }
      },
      [&](Slot& slot) {
        emit(slot.second);
        out.flush();
        progress.update(slot.first.first_number + slot.first.games.size() - 1, slot.first.share_read);
        return true;
      });
}

// Keeps the `most` best moves and gives each a share. A model's own stay as they are. Scores become shares
// as selfplay draws lines, and a move with neither is left out unless it is the only one.
void keep_best_with_shares(std::vector<engine::RankedMove>& ranked, std::size_t most, double temperature);

}  // namespace plypipe::evaluation
