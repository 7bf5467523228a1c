#include "match/hall.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "base/parallel.hpp"

namespace plypipe::match {
namespace {

// Hands out the games, and takes them back in any order.
class Schedule {
 public:
  Schedule(std::uint64_t games, const std::function<void(const FinishedGame&)>& deliver)
      : games_(games), deliver_(deliver) {}

  std::optional<std::uint64_t> take() {
    const std::uint64_t index = taken_++;
    return index < games_ && !closed_ ? std::optional(index) : std::nullopt;
  }

  void hand_in(std::uint64_t index, FinishedGame game) {
    const std::lock_guard lock(mutex_);
    waiting_.emplace(index, std::move(game));
    try {
      for (; !called_off_ && !waiting_.empty() && waiting_.begin()->first == delivered_; ++delivered_)
        deliver_(waiting_.extract(waiting_.begin()).mapped());
    } catch (...) {
      called_off_ = true;
      throw;
    }
  }

  // From a handler. The games that have begun go on, and the first failure is rethrown at the end.
  void close() {
    const std::lock_guard lock(mutex_);
    if (!closed_.exchange(true)) failure_ = std::current_exception();
  }
  bool is_called_off() const { return called_off_; }  // Nothing more can be delivered.
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::uint64_t games_;
  const std::function<void(const FinishedGame&)>& deliver_;
  std::atomic<std::uint64_t> taken_ = 0;
  std::atomic<bool> closed_ = false, called_off_ = false;

  std::mutex mutex_;  // Guards the rest.
  std::uint64_t delivered_ = 0;
  std::map<std::uint64_t, FinishedGame> waiting_;
  std::exception_ptr failure_;
};

struct Board {
  std::unique_ptr<Pairing> pairing;  // Made for its first game.
  std::optional<std::uint64_t> game;
};

// The boards of one thread.
struct alignas(64) Row {
  std::vector<Board> boards;
  engine::Batch batch;
};

// The rows that share a batch.
using Table = std::vector<Row>;

std::uint64_t part_of(std::uint64_t total, std::uint64_t parts, std::uint64_t index) {
  return (total + parts - 1 - index) / parts;
}

// Our own models run on every thread. An outside model has one process, so all threads fill its batches; with
// games enough for two, one is filled while the other is answered.
std::vector<Table> lay_out(const Pairing& example, std::uint64_t games, unsigned jobs) {
  const std::uint64_t wanted = example.boards_wanted();
  const std::uint64_t count = example.asks_outside()
                                  ? std::clamp<std::uint64_t>(games / wanted, 1, std::min(jobs, 2U))
                                  : std::min<std::uint64_t>(games, jobs);
  std::vector<Table> tables(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t boards = std::min(wanted, part_of(games, count, i));
    tables[i].resize(std::min(boards, part_of(jobs, count, i)));
    for (std::size_t row = 0; row < tables[i].size(); ++row)
      tables[i][row].boards.resize(part_of(boards, tables[i].size(), row));
  }
  return tables;
}

}  // namespace

void Hall::play(const Plan& plan, const std::function<void(const FinishedGame&)>& deliver) {
  if (plan.games == 0) return;
  Schedule schedule(plan.games, deliver);
  std::vector<Table> tables = lay_out(*first_, plan.games, plan.jobs);
  tables[0][0].boards[0].pairing = std::move(first_);

  const auto advance = [&](Board& board, Row& row) {
    while (!schedule.is_called_off()) {
      if (!board.game) {
        if (board.game = schedule.take(); !board.game) return;
        if (!board.pairing)
          board.pairing = std::make_unique<Pairing>(settings_, openings_, log_, row.boards[0].pairing.get());
        board.pairing->begin(plan.number_of(*board.game));
      }
      std::optional<PlayedGame> played = board.pairing->advance(row.batch);
      if (!played) return;
      const std::uint64_t index = *std::exchange(board.game, std::nullopt);
      FinishedGame finished{plan.number_of(index), std::move(*played)};
      append_game(finished.record, finished.played.game, plan.format);
      schedule.hand_in(index, std::move(finished));
    }
  };
  const auto play_table = [&](Table& table) {
    ThreadPool threads(static_cast<unsigned>(table.size()));
    engine::Batch batch;
    do {
      threads.run([&](unsigned thread) {
        for (Board& board : table[thread].boards) advance(board, table[thread]);
      });
      for (Row& row : table) batch.take_all_of(row.batch);
    } while (batch.run());
  };
  ThreadPool(static_cast<unsigned>(tables.size())).run([&](unsigned thread) {
    try {
      play_table(tables[thread]);
    } catch (...) {
      schedule.close();
    }
  });
  schedule.rethrow_failure();
}

}  // namespace plypipe::match
