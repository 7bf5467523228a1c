#include "games/reader.hpp"

#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "games/ledger.hpp"

namespace plypipe {
namespace {

// More threads than this only wait their turn to read, and their buffers add up.
constexpr unsigned kMostThreads = 16;

struct RenderedBatch {
  Batch batch;
  std::string bytes;
  std::vector<std::size_t> ends;  // Of each game's bytes.
};

// Emits the games and reports the rejects, interleaved as in the input. False if `emit` says stop.
bool deliver(const RenderedBatch& job, const GameMap& map, Ledger& ledger) {
  std::size_t next = 0;
  const auto emit_up_to = [&](std::size_t count) {
    for (; next < count; ++next) {
      const std::size_t begin = next == 0 ? 0 : job.ends[next - 1];
      if (job.ends[next] > begin && !map.emit({&job.bytes[begin], job.ends[next] - begin})) return false;
    }
    return true;
  };
  ledger.begin_batch(job.batch);
  for (const Reject& reject : job.batch.rejects) {
    if (!emit_up_to(reject.accepted_before)) return false;
    ledger.reject(job.batch, reject);
  }
  if (!emit_up_to(job.ends.size())) return false;
  ledger.end_batch(job.batch);
  return true;
}

}  // namespace

void map_games(const GameInput& input, const GameMap& map, const Log& log) {
  const unsigned threads = std::min(input.threads, kMostThreads);
  ChunkStream chunks(input.paths, log);
  Ledger ledger(input, log);
  Progress progress(log, "games");
  std::vector<std::unique_ptr<BatchParser>> parsers(threads);
  bool stopped = false;

  const auto parse = [&](RenderedBatch& job, unsigned thread) {
    if (!parsers[thread]) parsers[thread] = std::make_unique<BatchParser>(map.detail, map.admit);
    job.bytes.clear();
    job.ends.clear();
    parsers[thread]->parse(job.batch, [&](const Game& game) {
      map.render(game, job.bytes);
      job.ends.push_back(job.bytes.size());
    });
  };
  const auto consume = [&](RenderedBatch& job) {
    try {
      stopped = !deliver(job, map, ledger);
      if (map.batch_done) map.batch_done();
    } catch (...) {
      chunks.stop();
      throw;
    }
    if (stopped) chunks.stop();
    progress.update(ledger.records(), job.batch.chunk.share_read);
    return !stopped;
  };

  try {
    ordered_map<RenderedBatch>(
        {threads}, [&](RenderedBatch& job) { return chunks.next(job.batch.chunk); }, parse, consume);
  } catch (...) {
    ledger.close();
    if (map.batch_done) map.batch_done();
    throw;
  }
  ledger.close();
  if (!stopped) ledger.check_whole_pass();
}

void emit_to(Output& out, GameMap& map) {
  map.emit = [&out](std::string_view bytes) {
    out.write(bytes);
    return true;
  };
  map.batch_done = [&out] { out.flush(); };
}

struct GameReader::State {
  template <class Origin>
  State(Origin origin, const GameInput& input, GameDetail detail, Log messages)
      : log(std::move(messages)), chunks(std::move(origin), log), ledger(input, log), parser(detail, {}) {}

  std::optional<Game> next() {
    for (;;) {
      for (; rejects_done < batch.rejects.size() && batch.rejects[rejects_done].accepted_before == games_done;
           ++rejects_done)
        ledger.reject(batch, batch.rejects[rejects_done]);
      if (games_done < games.size()) return std::move(games[games_done++]);
      ledger.end_batch(batch);
      if (!chunks.next(batch.chunk)) return std::nullopt;
      games.clear();
      games_done = rejects_done = 0;
      parser.parse(batch, [this](const Game& game) { games.push_back(game); });
      ledger.begin_batch(batch);
    }
  }

  void close() {
    if (!std::exchange(closed, true)) ledger.close();
  }

  Log log;
  ChunkStream chunks;
  Ledger ledger;
  BatchParser parser;
  Batch batch;
  std::vector<Game> games;
  std::size_t games_done = 0, rejects_done = 0;
  bool closed = false;
};

GameReader::GameReader(const GameInput& input, GameDetail detail, const Log& log)
    : state_(std::make_unique<State>(input.paths, input, detail, log)) {}

GameReader::GameReader(Input stream, const GameInput& input, GameDetail detail, const Log& log)
    : state_(std::make_unique<State>(std::move(stream), input, detail, log)) {}

GameReader::~GameReader() {
  try {
    state_->close();
  } catch (const std::exception& error) {  // Only when reading stopped early and the disk is full.
    state_->log.error(error.what());
  }
}

std::optional<Game> GameReader::next() {
  if (state_->closed) return std::nullopt;
  if (auto game = state_->next()) return game;
  state_->close();
  state_->ledger.check_whole_pass();
  return std::nullopt;
}

std::optional<double> GameReader::share_read() const { return state_->batch.chunk.share_read; }

}  // namespace plypipe
