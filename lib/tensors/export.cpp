#include "tensors/export.hpp"

#include <fmt/core.h>

#include <atomic>

#include "base/bytes.hpp"
#include "base/key_set.hpp"
#include "io/output.hpp"
#include "tensors/stream.hpp"
#include "tensors/trainer_text.hpp"

namespace plypipe {
namespace {

// What becomes of a position.
enum Fate { Kept, Dropped, Unlabelled, NoResult, NoNextMove, TooManyPieces, FateCount };

// With dedupe, this goes before each position's bytes on their way from the threads to the writer.
struct Envelope {
  PositionKey key;
  std::size_t size;
};

class Exporter {
 public:
  explicit Exporter(const TensorExport& settings)
      : settings_(settings),
        label_(is_trainer_text(settings.format) ? Label::Eval : settings.label),
        out_(settings.path,
             is_trainer_text(settings.format) ? Output::Content::Text : Output::Content::Binary) {
    if (settings_.format == TensorFormat::Compact) out_.write(tensor_header(label_));
    if (settings_.format == TensorFormat::Npy) {
      if (!out_.can_rewrite_start())
        throw UsageError("--format npy needs -o FILE, a regular file without .zst");
      out_.write(npy_header(settings_.layout, 0));
    }
  }

  // Runs on any thread.
  void render(const Game& game, std::string& bytes) {
    std::array<std::uint64_t, FateCount> counts{};
    PositionFilter filter(settings_.drop, game.start);
    for (GamePositions at(game); at.advance();) {
      const Fate fate = filter.drops(at.position(), at.record()) ? Dropped : label(at.record());
      ++counts[fate];
      if (fate != Kept) continue;
      if (settings_.dedupe) {
        append_in_envelope(bytes, at.position(), at.record());
      } else {
        append(bytes, at.position(), at.record());
      }
    }
    for (std::size_t fate = 0; fate < FateCount; ++fate)
      if (counts[fate] != 0) counts_[fate].fetch_add(counts[fate], std::memory_order_relaxed);
  }

  void emit(std::string_view bytes) {
    if (!settings_.dedupe) out_.write(bytes);
    while (settings_.dedupe && !bytes.empty()) {
      const auto envelope = load<Envelope>(bytes.data());
      if (seen_.insert(static_cast<std::uint64_t>(envelope.key))) {
        out_.write(bytes.substr(sizeof envelope, envelope.size));
      } else {
        ++duplicates_;
      }
      bytes.remove_prefix(sizeof envelope + envelope.size);
    }
  }

  void flush() { out_.flush(); }

  void finish(const Log& log) {
    const std::uint64_t written = counts_[Kept] - duplicates_;
    if (settings_.format == TensorFormat::Compact) out_.write(tensor_trailer(written));
    if (settings_.format == TensorFormat::Npy) out_.rewrite_start(npy_header(settings_.layout, written));
    out_.finish();

    std::string causes;
    const auto mention = [&](std::uint64_t count, std::string_view cause) {
      if (count != 0) causes += fmt::format("{} {} {}", causes.empty() ? "" : ",", count, cause);
    };
    mention(counts_[Dropped], "by the --drop options");
    mention(counts_[Unlabelled], lack_of(label_));
    mention(counts_[NoResult], lack_of(Label::Result));
    mention(counts_[NoNextMove], "without a next move");
    mention(counts_[TooManyPieces], fmt::format("with over {} pieces", kMostTrainerPieces));
    mention(duplicates_, "seen before");
    if (!causes.empty())
      log.note(fmt::format("wrote {} position{}; left out{}", written, written == 1 ? "" : "s", causes));
  }

 private:
  // Gives the record its label, or says what it lacks for this format.
  Fate label(TensorRecord& record) const {
    if (settings_.eval_scale != 1 && record.has_score())
      record.score = scaled(record.score, settings_.eval_scale);
    const std::optional<float> value = label_of(record, label_);
    if (!value) return Unlabelled;
    record.label = *value;
    if (!is_trainer_text(settings_.format)) return Kept;
    if (record.result() == Result::Unknown) return NoResult;
    if (settings_.format == TensorFormat::Plain && !record.next) return NoNextMove;
    return std::popcount(record.occupied()) > kMostTrainerPieces ? TooManyPieces : Kept;
  }

  void append(std::string& bytes, const Position& position, const TensorRecord& record) const {
    switch (settings_.format) {
      case TensorFormat::Compact: bytes += bytes_of(record); break;
      case TensorFormat::Npy: append_npy_row(bytes, settings_.layout, position, record.label); break;
      case TensorFormat::Bullet: append_bullet_line(bytes, position, record); break;
      case TensorFormat::Plain: append_plain_entry(bytes, position, record); break;
    }
  }

  void append_in_envelope(std::string& bytes, const Position& position, const TensorRecord& record) const {
    const std::size_t start = bytes.size();
    bytes.append(sizeof(Envelope), '\0');
    append(bytes, position, record);
    const Envelope envelope{position_key(position), bytes.size() - start - sizeof(Envelope)};
    std::memcpy(&bytes[start], &envelope, sizeof envelope);
  }

  const TensorExport& settings_;
  Label label_;
  Output out_;
  std::array<std::atomic<std::uint64_t>, FateCount> counts_{};
  KeySet seen_;
  std::uint64_t duplicates_ = 0;
};

}  // namespace

void export_positions(const GameInput& input, const TensorExport& settings, const Log& log) {
  Exporter exporter(settings);
  map_games(input,
            {.detail = {.fields = false, .tags = false},
             .render = [&](const Game& game, std::string& bytes) { exporter.render(game, bytes); },
             .emit =
                 [&](std::string_view bytes) {
                   exporter.emit(bytes);
                   return true;
                 },
             .batch_done = [&] { exporter.flush(); }},
            log);
  exporter.finish(log);
}

}  // namespace plypipe
