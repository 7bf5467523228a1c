#include "tensors/positions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "base/text.hpp"
#include "chess/exchange.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "formats/format.hpp"
#include "formats/viriformat.hpp"
#include "io/encoding.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "io/rejects.hpp"
#include "io/source.hpp"
#include "tensors/stream.hpp"

namespace plypipe::tensors {
namespace {

bool can_win_material(const Position& position) {
  MoveList moves;
  add_noisy_moves(position, moves);
  return std::any_of(moves.begin(), moves.end(), [&](Move move) {
    return exchange_reaches(position, move, 1) && position.keeps_king_safe(move);
  });
}

std::string hash_name(const TensorRecord& record) { return fmt::format("{:016x}", record.game); }

class TensorPositions : public PositionReader {
 public:
  TensorPositions(Input input, const InputOptions& settings)
      : reader_(std::move(input), settings.allow_truncated) {}

  bool next(std::vector<NamedPosition>& batch) override {
    batch.clear();
    for (const TensorRecord& record : reader_.next()) {
      try {
        batch.push_back({hash_name(record), record.position(), record});
      } catch (const Error& error) {
        throw Error(reader_.where(record), error.what());
      }
    }
    return !batch.empty();
  }

 private:
  TensorReader reader_;
};

class PlayedPositions : public PositionReader {
 public:
  PlayedPositions(Input input, const InputOptions& settings, const Log& log)
      : reader_(std::move(input), settings, {.tags = false}, log) {}

  bool next(std::vector<NamedPosition>& batch) override {
    batch.clear();
    const std::optional<Game> game = reader_.next();
    if (!game) return false;
    GamePositions at(*game);
    const std::string id = !game->id.empty()   ? game->id
                           : game->is_position ? to_fen(game->start)
                                               : hash_name(at.record());
    while (at.advance()) batch.push_back({id, at.position(), at.record()});
    return true;
  }

 private:
  GameReader reader_;
};

// One FEN a batch, so that another program can ask and wait for the answer.
class FenPositions : public PositionReader {
 public:
  FenPositions(Input input, const InputOptions& settings, const Log& log)
      : lines_(std::move(input)), rejects_(settings, "FEN", log) {}

  bool next(std::vector<NamedPosition>& batch) override {
    batch.clear();
    const std::optional<std::string_view> line = rejects_.next_line(lines_);
    if (!line) rejects_.finish(lines_.input().name(), records_);
    if (!line || trim(*line).empty()) return line.has_value();
    ++records_;
    try {
      const Position position = parse_fen(line->substr(0, line->find('|')));
      batch.push_back({to_fen(position), position, std::nullopt});
    } catch (const Error& error) {
      rejects_.keep(std::string(*line) + '\n');
      const bool cut = !lines_.line_ended() && records_ > 1;
      rejects_.reject(lines_.where(), error.what(), {}, cut);
      if (cut) rejects_.cut_off({lines_.input().name(), "is cut off in its last line"});
    }
    return true;
  }

 private:
  LineReader lines_;
  RejectLog rejects_;
  std::uint64_t records_ = 0;
};

}  // namespace

bool GamePositions::advance() {
  if (game_.is_position && played_++ == 0) {
    record_.set_position(position_);
    record_.plies = 1;
    record_.next = game_.best_moves.empty() ? Move{} : game_.best_moves.front();
    if (game_.position_eval) record_.score = WhiteScore::of(*game_.position_eval, position_.mover());
    return true;
  }
  if (played_ >= game_.moves.size()) return false;
  const std::uint32_t ply = played_++;
  position_.play(game_.moves[ply]);
  record_.set_position(position_);
  record_.ply = ply;
  record_.next = played_ < game_.moves.size() ? game_.moves[played_] : Move{};
  const auto known = eval();
  record_.score = known ? WhiteScore::of(*known, position_.mover()) : WhiteScore{};
  return true;
}

std::optional<Eval> GamePositions::eval() const {
  if (game_.is_position) return game_.position_eval;
  return game_.evals.empty() ? std::nullopt : game_.evals[record_.ply];
}

void PositionFilter::reach(const Position& position) {
  if (rules_.repeats) repetitions_.add(position);
}

bool PositionFilter::drops(const Position& position, Move next, std::size_t earlier) const {
  return earlier < rules_.early_plies || (rules_.repeats && repetitions_.times_seen() > 0) ||
         (rules_.captures && next && (position.is_capture(next) || next.kind() == Move::Promotion)) ||
         (rules_.checks && position.in_check()) || (rules_.hanging && can_win_material(position));
}

std::unique_ptr<PositionReader> open_positions(const std::string& path, const InputOptions& settings,
                                               const Log& log) {
  Input input = open_input(path, log);
  const StreamKind kind = sniff_kind(input);
  if (kind == StreamKind::Tensors || kind == StreamKind::Npy)
    return std::make_unique<TensorPositions>(std::move(input), settings);
  if (holds_viriformat(input)) return std::make_unique<PlayedPositions>(std::move(input), settings, log);
  input = as_text(std::move(input));
  constexpr std::size_t kShortestFen = 17;
  if (starts_with_position(input.peek_available(kShortestFen)))
    return std::make_unique<FenPositions>(std::move(input), settings, log);
  return std::make_unique<PlayedPositions>(std::move(input), settings, log);
}

}  // namespace plypipe::tensors
