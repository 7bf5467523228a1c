#include <fmt/format.h>

#include <cstring>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "chess/movegen.hpp"
#include "games/shares.hpp"
#include "io/output.hpp"
#include "tensors/export.hpp"

namespace plypipe::tensors {
namespace {

// Mixes rows of one size: once it is full, each new row pushes a random one out.
class ShuffleBuffer {
 public:
  ShuffleBuffer(std::size_t rows, std::size_t row_size, Random random)
      : capacity_(rows), row_size_(row_size), random_(random) {}

  void add(std::string_view rows, std::string& out) {
    if (capacity_ == 0) {
      out += rows;
      return;
    }
    for (; !rows.empty(); rows.remove_prefix(row_size_)) {
      if (rows_.size() < capacity_ * row_size_) {
        rows_ += rows.substr(0, row_size_);
      } else {
        char* const place = &rows_[random_.below(capacity_) * row_size_];
        out.append(place, row_size_);
        rows.copy(place, row_size_);
      }
    }
  }

  // A random row. False if none is left.
  bool take(std::string& out) {
    if (rows_.empty()) return false;
    const std::size_t last = rows_.size() - row_size_,
                      place = random_.below(rows_.size() / row_size_) * row_size_;
    out.append(rows_, place, row_size_);
    std::memmove(&rows_[place], &rows_[last], row_size_);
    rows_.resize(last);
    return true;
  }

 private:
  std::size_t capacity_, row_size_;
  Random random_;
  std::string rows_;
};

// A record of a position has one turn, and its best move counts as played.
std::size_t turn_count(const Game& game) { return game.is_position ? 1 : game.moves.size(); }

Move move_of_turn(const Game& game, std::size_t turn) {
  if (!game.is_position) return game.moves[turn];
  return game.best_moves.empty() ? Move{} : game.best_moves.front();
}

std::optional<Eval> eval_of_turn(const Game& game, std::size_t turn) {
  if (game.is_position) return game.position_eval;
  return turn == 0 || game.evals.empty() ? std::nullopt : game.evals[turn - 1];
}

// The position of each turn.
std::vector<Position> line_of(const Game& game) {
  std::vector<Position> line;
  line.reserve(turn_count(game));
  line.push_back(game.start);
  while (line.size() < game.moves.size()) line.push_back(after(line.back(), game.moves[line.size() - 1]));
  return line;
}

// What one game becomes.
struct SampledGame {
  std::vector<std::uint32_t> turns;
  std::vector<PositionKey> keys;  // Of the turns, for dedupe.
  std::string rows;               // Of the turns, unless they are encoded late.
  Game record;                    // If they are.
};

class SampleExporter {
 public:
  SampleExporter(const Export& settings, const SampleEncoder& encoder, const Sampling& sampling)
      : settings_(settings), encoder_(encoder), sampling_(sampling) {
    if (streams_) {
      out_.write(encoder_.stream_header());
    } else {
      begin_npy(out_, encoder_.npy_fields());
    }
  }

  // Runs on any thread.
  void choose(const Game& game, SampledGame& sampled) const {
    const std::vector<Position> line = line_of(game);
    choose_turns(game, line, sampled.turns);
    sampled.keys.clear();
    if (settings_.dedupe)
      for (const std::uint32_t turn : sampled.turns) sampled.keys.push_back(position_key(line[turn]));
    if (encodes_late_) {
      sampled.record = game;
    } else {
      sampled.rows = rows_of(game, line, sampled.turns);
    }
  }

  bool emit(SampledGame& sampled) {
    ++games_;
    // Rows are too large to keep their room for each game.
    const std::string rows = std::move(sampled.rows);
    const std::size_t size = encoder_.row_size();
    std::vector<std::uint32_t> late;
    for (std::size_t i = 0; i < sampled.turns.size(); ++i) {
      if (settings_.dedupe && !seen_.insert(static_cast<std::uint64_t>(sampled.keys[i]))) {
        ++duplicates_;
      } else if (deal()) {
        if (encodes_late_) late.push_back(sampled.turns[i]);
        if (!encodes_late_) shuffler_.add(std::string_view(rows).substr(i * size, size), waiting_);
      }
    }
    if (!late.empty()) {
      if (sampled.record.id.empty()) sampled.record.id = std::to_string(games_);
      shuffler_.add(rows_of(sampled.record, line_of(sampled.record), late), waiting_);
    }
    write_blocks(kBlockRows);
    return true;
  }

  void flush() { out_.flush(); }

  void finish(bool strict, const Log& log) {
    report_written(dealt_, games_, duplicates_ == 0 ? "" : fmt::format(" {} seen before", duplicates_),
                   strict, log);
    while (shuffler_.take(waiting_)) write_blocks(kBlockRows);
    write_blocks(1);
    if (streams_) {
      out_.write(SampleEncoder::stream_trailer(dealt_));
    } else {
      out_.rewrite_start(npy_header(encoder_.npy_fields(), written_));
    }
    out_.finish();
  }

 private:
  static constexpr std::size_t kBlockRows = 1024;

  void choose_turns(const Game& game, std::span<const Position> line,
                    std::vector<std::uint32_t>& turns) const {
    turns.clear();
    PositionFilter filter(settings_.drop, game.start);
    for (std::uint32_t turn = 0; turn < turn_count(game); ++turn) {
      if (turn > 0) filter.reach(line[turn]);
      const std::size_t earlier = game.is_position ? 2 * game.start.move_number() - 2 : turn;
      if ((sampling_.moves.keeps_all() ||
           sampling_.moves.keeps(static_cast<int>(turn) + 1, clock_before(game, turn))) &&
          !filter.drops(line[turn], move_of_turn(game, turn), earlier))
        turns.push_back(turn);
    }
    if (sampling_.per_game == 0 || turns.size() <= sampling_.per_game) return;

    Random random(sampling_.seed, hash_of_play(game));
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < turns.size(); ++i)
      if (random.below(turns.size() - i) < sampling_.per_game - chosen) turns[chosen++] = turns[i];
    turns.resize(chosen);
  }

  std::string rows_of(const Game& game, std::span<const Position> line,
                      std::span<const std::uint32_t> turns) const {
    const auto period = first_period(game.time_control);
    const auto shares = encoder_.has(SampleField::Shares) ? move_shares_of(game) : std::vector<MoveShares>();
    const bool needs_legal = encoder_.has(SampleField::Legal), needs_spent = encoder_.has(SampleField::Spent);
    Sample sample{.speed = speed_of(game.time_control),
                  .result = game.result,
                  .game = hash_of_play(game),
                  .id = game.id};
    if (period) sample.increment = period->increment;

    std::string rows;
    rows.reserve(turns.size() * encoder_.row_size());
    for (const std::uint32_t turn : turns) {
      const Color mover = line[turn].mover();
      const MoveList legal = needs_legal ? legal_moves(line[turn]) : MoveList();
      const auto eval = eval_of_turn(game, turn);
      sample.line = line.first(turn + 1);
      sample.moves = std::span(game.moves).first(turn);
      sample.legal = legal;
      sample.elo = game.elo(mover);
      sample.opponent_elo = game.elo(~mover);
      if (!game.clocks.empty()) {
        sample.clock = clock_before(game, turn);
        sample.opponent_clock = opponent_clock_before(game, turn);
        if (needs_spent) sample.spent = seconds_spent(game, turn);
      }
      sample.move = move_of_turn(game, turn);
      if (turn < shares.size()) sample.shares = shares[turn];
      sample.eval = eval ? WhiteScore::of(*eval, mover).scaled(settings_.eval_scale) : WhiteScore{};
      encoder_.append(rows, sample);
    }
    return rows;
  }

  // Whether the next sample is ours. Each round gives every portion one, and begins at a random portion, so
  // that none gets only White's moves.
  bool deal() {
    const std::uint64_t number = dealt_++, portions = sampling_.portion.count;
    return portions == 1 || sampling_.portion.holds(number + scramble(number / portions) % portions);
  }

  void write_blocks(std::size_t least_rows) {
    const std::size_t row_size = encoder_.row_size();
    while (waiting_.size() >= least_rows * row_size) {
      const std::size_t rows = std::min(waiting_.size() / row_size, kBlockRows);
      if (streams_) out_.write(bytes_of(static_cast<std::uint32_t>(rows)));
      out_.write(std::string_view(waiting_).substr(0, rows * row_size));
      waiting_.erase(0, rows * row_size);
      written_ += rows;
    }
  }

  const Export& settings_;
  const SampleEncoder& encoder_;
  const Sampling& sampling_;
  bool streams_ = settings_.format == TensorFormat::Samples;
  // Whose a sample is, and a game's number, are known only in the order of the input.
  bool encodes_late_ = sampling_.portion.count > 1 || encoder_.has(SampleField::Id);
  Output out_{settings_.path, Output::Content::Binary};
  // Portions that mixed alike would give neighbours in a game to one step of training.
  ShuffleBuffer shuffler_{sampling_.shuffle, encoder_.row_size(),
                          Random(sampling_.seed, sampling_.portion.number - 1)};
  std::string waiting_;  // Samples for the next block.
  KeySet seen_;
  std::uint64_t games_ = 0, duplicates_ = 0, dealt_ = 0, written_ = 0;
};

}  // namespace

void export_samples(const InputOptions& input, const Export& settings, const SampleEncoder& encoder,
                    const Sampling& sampling, const Log& log) {
  SampleExporter exporter(settings, encoder, sampling);
  map_games<SampledGame>(
      input, {{.tags = false, .shares = encoder.has(SampleField::Shares)}},
      {.work = [&](const Game& game, SampledGame& sampled, Job) { exporter.choose(game, sampled); },
       .emit = [&](SampledGame& sampled) { return exporter.emit(sampled); },
       .flush = [&] { exporter.flush(); }},
      log);
  exporter.finish(input.strict, log);
}

}  // namespace plypipe::tensors
