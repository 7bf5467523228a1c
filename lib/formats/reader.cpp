#include "formats/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "formats/chunks.hpp"
#include "io/display.hpp"
#include "io/rejects.hpp"

namespace plypipe::inline formats {
namespace {

// More threads than this only wait their turn to read, and their buffers add up.
constexpr unsigned kMostThreads = 32;

// Follows a pass through its files and lines, to tell the RejectLog where each bad game stands.
class ChunkLog {
 public:
  ChunkLog(const InputOptions& input, const Log& log)
      : rejects_(input, "game", log), log_(log), is_part_(input.part.count > 1) {}

  // For each chunk: begin, each of its rejects, end. They throw Error to stop the pass.
  void begin(ParsedChunk& parsed) {
    const Chunk& chunk = parsed.chunk;
    if (chunk.holds == Chunk::Holds::MoreOfLargeRecord) rejects_.keep(chunk.text());
    if (chunk.file != file_) {
      file_ = chunk.file;
      files_ += file_->format ? 1 : 0;
      lines_in_file_ = file_->format ? file_->format->header_lines() : 0;
      records_in_file_ = 0;
      header_kept_ = false;
      evidence_ = {};
      columns_ = {};
      if (file_->format) {
        rejects_.name_records(file_->format->noun());
        for (const std::string& doubt : file_->format->doubts) say_once(doubt);
      }
    }
    for (const std::string_view doubt : parsed.doubts) say_once(doubt);
    evidence_.unended += parsed.evidence.unended;
    evidence_.open_arrays += parsed.evidence.open_arrays;
    if (chunk.ends_file && !chunk.failure && !file_->goes_on) look_for_cut(parsed);
    note_columns(parsed.columns, chunk.ends_file);
  }

  void reject(const ParsedChunk& parsed, const Reject& reject) {
    keep_text(parsed.chunk, reject.text);
    const std::string line =
        file_->format->is_text() ? fmt::format(":{}", lines_in_file_ + reject.lines_before + 1) : "";
    rejects_.reject(fmt::format("{}{}: {} {}", file_->name, line, file_->format->noun(),
                                records_in_file_ + reject.records_before + 1),
                    reject.flaw.cause, name_in(kFaultNames, reject.flaw.fault),
                    parsed.chunk.failure && reject.records_before + 1 == parsed.records);
  }

  void end(const ParsedChunk& parsed) {
    lines_in_file_ += parsed.lines;
    records_in_file_ += parsed.records;
    records_ += parsed.records;
    try {
      if (parsed.chunk.failure) std::rethrow_exception(parsed.chunk.failure);
    } catch (const TruncatedError& error) {
      rejects_.cut_off(error);
    }
  }

  void close() { rejects_.close(); }
  void stop_early() { rejects_.finish({}, std::nullopt); }
  void finish() {
    rejects_.finish(files_ == 1 ? file_->name : "the input",
                    files_ > 0 && (records_ > 0 || !is_part_) ? std::optional(records_) : std::nullopt);
  }
  std::uint64_t records() const { return records_; }

 private:
  void say_once(std::string_view doubt) {
    if (said_.emplace(doubt).second) log_.note(fmt::format("{}: {}", file_->name, doubt));
  }

  void look_for_cut(ParsedChunk& parsed) const {
    using enum CutEvidence::Last;
    const auto cut = [&](std::string_view where) {
      parsed.chunk.failure =
          std::make_exception_ptr(TruncatedError(file_->name, fmt::format("is cut off {}", where)));
    };
    if (evidence_.open_arrays > 0) cut("before the end of its JSON array");
    const CutEvidence::Last last = parsed.evidence.last;
    const bool stands_out =
        evidence_.unended == 1 && (last == MidLine || records_in_file_ + parsed.records > 1);
    if (last == Ended || (last != Unfinished && !stands_out)) return;
    cut(fmt::format("in its last {}", file_->format->noun()));
    if (parsed.accepted == parsed.last_if_cut.accepted_before) return;  // It was skipped anyway.
    --parsed.accepted;
    parsed.rejects.push_back(parsed.last_if_cut);
  }

  void note_columns(const ColumnsSeen& seen, bool ends_file) {
    columns_.results = columns_.results || seen.results;
    columns_.ratings = columns_.ratings || seen.ratings;
    columns_.unknown_like_rating = columns_.unknown_like_rating || seen.unknown_like_rating;
    if (columns_.unknown.empty()) columns_.unknown = seen.unknown;
    if (!ends_file || columns_.unknown.empty() ||
        (columns_.results && (columns_.ratings || !columns_.unknown_like_rating)))
      return;
    log_.note(fmt::format(
        "{}: no game has {}, and these columns were not understood: {}; --field NAME=COLUMN names them",
        file_->name,
        columns_.results   ? "ratings"
        : columns_.ratings ? "a result"
                           : "a result or ratings",
        printable(join(columns_.unknown, ", "), 200)));
  }

  void keep_text(const Chunk& chunk, std::string_view text) {
    if (!std::exchange(header_kept_, true)) rejects_.keep(file_->format->header());
    if (chunk.holds != Chunk::Holds::Records || !file_->format->is_text()) return rejects_.keep(text);
    while (!text.empty() && is_line_end(text.back())) text.remove_suffix(1);
    rejects_.keep(text);
    rejects_.keep(text.starts_with('[') ? "\n\n" : "\n");
  }

  RejectLog rejects_;
  const Log& log_;
  bool is_part_;
  std::shared_ptr<const Chunk::File> file_;
  std::uint64_t lines_in_file_ = 0, records_in_file_ = 0, files_ = 0, records_ = 0;
  bool header_kept_ = false;
  ColumnsSeen columns_;
  std::set<std::string> said_;
  CutEvidence evidence_;  // Of the file so far.
};

// Emits the games and reports the rejects, interleaved as in the input. False if `emit` says stop.
template <class Emit>
bool deliver(ParsedChunk& parsed, ChunkLog& chunk_log, const Emit& emit) {
  std::size_t next = 0;
  const auto emit_up_to = [&](std::size_t count) {
    while (next < count)
      if (!emit(next++)) return false;
    return true;
  };
  chunk_log.begin(parsed);
  for (const Reject& reject : parsed.rejects) {
    if (!emit_up_to(reject.accepted_before)) return false;
    chunk_log.reject(parsed, reject);
  }
  if (!emit_up_to(parsed.accepted)) return false;
  chunk_log.end(parsed);
  return true;
}

}  // namespace

void UntypedGameMap::run(const InputOptions& input, const GameQuery& query, const Log& log) const {
  const ParallelShape shape{std::min(threads_, kMostThreads), 3};
  ChunkStream chunks(input, log);
  ChunkLog chunk_log(input, log);
  Progress progress(log, "games");
  std::vector<ParsedChunk> slots(shape.slots());
  PerThread<ChunkParser> parsers(shape.threads, [&] {
    return std::make_unique<ChunkParser>(query.detail, query.admit, input.language);
  });
  bool stopped = false;

  const auto parse = [&](std::size_t slot, unsigned thread) {
    ParsedChunk& parsed = slots[slot];
    parsers[thread].parse(parsed, [&](const Game& game) { work_(game, slot, parsed.accepted, {thread}); });
  };
  const auto consume = [&](std::size_t slot) {
    try {
      stopped = !deliver(slots[slot], chunk_log, [&](std::size_t index) { return emit_(slot, index); });
      if (flush_) flush_();
    } catch (...) {
      chunks.stop();
      throw;
    }
    if (stopped) chunks.stop();
    progress.update(chunk_log.records(), slots[slot].chunk.share_read);
    return !stopped;
  };
  try {
    ordered_map_slots(
        shape, [&](std::size_t slot) { return chunks.next(slots[slot].chunk); }, parse, consume);
  } catch (...) {
    chunk_log.close();
    if (flush_) flush_();
    throw;
  }
  stopped ? chunk_log.stop_early() : chunk_log.finish();
}

void UntypedGameMap::run(GameSource& source, const Log& log) const {
  struct Slot {
    std::optional<Game> game;
    std::uint64_t number;
    std::optional<double> share_read;
  };
  const ParallelShape shape{threads_, kSlotsPerThread};
  std::vector<Slot> slots(shape.slots());
  Progress progress(log, source.unit());
  std::uint64_t read = 0;
  ordered_map_slots(
      shape,
      [&](std::size_t slot) {
        slots[slot] = {source.next(), ++read, source.share_read()};
        return slots[slot].game.has_value();
      },
      [&](std::size_t slot, unsigned thread) {
        work_(*slots[slot].game, slot, 0, {thread, slots[slot].number});
      },
      [&](std::size_t slot) {
        const bool goes_on = emit_(slot, 0);
        if (flush_) flush_();
        progress.update(slots[slot].number, slots[slot].share_read);
        return goes_on;
      });
}

struct GameReader::State {
  template <class... Stream>
  State(const InputOptions& input, GameDetail detail, Log messages, Stream... stream)
      : log(std::move(messages)),
        chunks(std::move(stream)..., input, log),
        chunk_log(input, log),
        parser(detail, {}, input.language) {}

  std::optional<Game> next() {
    while (!ended) {
      for (;
           rejects_done < parsed.rejects.size() && parsed.rejects[rejects_done].accepted_before == games_done;
           ++rejects_done)
        chunk_log.reject(parsed, parsed.rejects[rejects_done]);
      if (games_done < parsed.accepted) return std::move(games[games_done++]);
      chunk_log.end(parsed);
      ended = !chunks.next(parsed.chunk);
      if (ended) break;
      games.clear();
      games_done = rejects_done = 0;
      parser.parse(parsed, [this](const Game& game) { games.push_back(game); });
      chunk_log.begin(parsed);
    }
    chunk_log.finish();
    return std::nullopt;
  }

  Log log;
  ChunkStream chunks;
  ChunkLog chunk_log;
  ChunkParser parser;
  ParsedChunk parsed;
  std::vector<Game> games;
  std::optional<Game> peeked;
  std::size_t games_done = 0, rejects_done = 0;
  bool ended = false;
};

GameReader::GameReader(const InputOptions& input, GameDetail detail, const Log& log)
    : state_(std::make_unique<State>(input, detail, log)) {}

GameReader::GameReader(Input stream, const InputOptions& input, GameDetail detail, const Log& log)
    : state_(std::make_unique<State>(input, detail, log, std::move(stream))) {}

GameReader::~GameReader() {
  try {
    state_->chunk_log.close();
  } catch (const std::exception& error) {  // Only when reading stopped early and the disk is full.
    state_->log.error(error.what());
  }
}

void GameReader::interrupt() { state_->chunks.stop(); }

void GameReader::stop_early() { state_->chunk_log.stop_early(); }

std::optional<Game> GameReader::next() {
  return state_->peeked ? std::exchange(state_->peeked, std::nullopt) : state_->next();
}

const Game* GameReader::peek() {
  if (!state_->peeked) state_->peeked = state_->next();
  return state_->peeked ? &*state_->peeked : nullptr;
}

bool GameReader::has_ready() const { return state_->peeked || state_->games_done < state_->parsed.accepted; }

std::optional<double> GameReader::share_read() const { return state_->parsed.chunk.share_read; }

}  // namespace plypipe::inline formats
