#include "tensors/position_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/text.hpp"
#include "chess/fen.hpp"
#include "io/input.hpp"
#include "io/line_reader.hpp"
#include "io/output.hpp"
#include "io/stream_kind.hpp"
#include "tensors/positions.hpp"
#include "tensors/stream.hpp"

namespace plypipe {
namespace {

std::string hash_name(const TensorRecord& record) { return fmt::format("{:016x}", record.game); }

class TensorPositions : public PositionReader {
 public:
  TensorPositions(Input input, const GameInput& settings)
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
  PlayedPositions(Input input, const GameInput& settings, const Log& log)
      : reader_(std::move(input), settings, {.tags = false}, log) {}

  bool next(std::vector<NamedPosition>& batch) override {
    batch.clear();
    const std::optional<Game> game = reader_.next();
    if (!game) return false;
    GamePositions at(*game);
    const std::string id = game->id.empty() ? hash_name(at.record()) : game->id;
    while (at.advance()) batch.push_back({id, at.position(), at.record()});
    return true;
  }

 private:
  GameReader reader_;
};

// One FEN a batch, so that another program can ask and wait for the answer.
class FenPositions : public PositionReader {
 public:
  FenPositions(Input input, const GameInput& settings, const Log& log)
      : lines_(std::move(input)), strict_(settings.strict), log_(log) {
    if (!settings.rejects_path.empty()) rejects_.emplace(settings.rejects_path);
  }

  bool next(std::vector<NamedPosition>& batch) override {
    batch.clear();
    const std::optional<std::string_view> line = lines_.next();
    if (!line) {
      finish();
      return false;
    }
    if (trim(*line).empty()) return true;
    try {
      const Position position = parse_fen(line->substr(0, line->find('|')));
      batch.push_back({to_fen(position), position, std::nullopt});
      any_good_ = true;
    } catch (const Error& error) {
      reject(*line, Error(lines_.where(), error.what()));
    }
    return true;
  }

 private:
  static constexpr std::uint64_t kMostShown = 20;

  void reject(std::string_view line, const Error& error) {
    if (rejects_) rejects_->write(std::string(line) + '\n');
    if (strict_) {
      if (rejects_) rejects_->finish();
      throw error;
    }
    if (++bad_ <= kMostShown) log_.note(error.what());
  }

  void finish() {
    if (rejects_) rejects_->finish();
    if (!any_good_) throw Error(lines_.input().name(), "holds no readable FEN");
    if (bad_ > kMostShown) log_.note(fmt::format("{}: skipped {} bad FENs", lines_.input().name(), bad_));
  }

  LineReader lines_;
  bool strict_;
  const Log& log_;
  std::optional<Output> rejects_;
  bool any_good_ = false;
  std::uint64_t bad_ = 0;
};

// No format of games begins with a word that has so many slashes and nothing but letters and digits.
bool begins_with_fen(Input& input) {
  constexpr std::size_t kShortestFen = 17;
  std::string_view start = input.peek_available(kShortestFen);
  const std::string_view word = take_word(start);
  return std::count(word.begin(), word.end(), '/') >= 3 && std::all_of(word.begin(), word.end(), [](char c) {
           return is_letter(c) || is_digit(c) || c == '/';
         });
}

}  // namespace

std::unique_ptr<PositionReader> open_positions(const std::string& path, const GameInput& settings,
                                               const Log& log) {
  Input input = open_input(path, log);
  const StreamKind kind = sniff_kind(input);
  if (kind == StreamKind::Tensors || kind == StreamKind::Npy)
    return std::make_unique<TensorPositions>(std::move(input), settings);
  input = as_text(std::move(input));
  if (begins_with_fen(input)) return std::make_unique<FenPositions>(std::move(input), settings, log);
  return std::make_unique<PlayedPositions>(std::move(input), settings, log);
}

}  // namespace plypipe
