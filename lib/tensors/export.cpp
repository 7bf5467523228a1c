#include "tensors/export.hpp"

#include <fmt/format.h>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "formats/viriformat.hpp"
#include "games/values.hpp"
#include "io/output.hpp"
#include "tensors/formats.hpp"
#include "tensors/stream.hpp"

namespace plypipe::tensors {
namespace {

// What becomes of a position.
enum Fate {
  Kept,
  Dropped,
  Unlabelled,
  NoResult,
  NoNextMove,
  NoProgress,
  TooManyPieces,
  Chess960Castling,
  FateCount
};

// What one game becomes.
struct Encoded {
  struct Entry {
    PositionKey key;
    std::size_t end;  // Of its bytes.
    bool follows;     // The entry before, by one move.
  };

  std::string bytes;
  std::vector<Entry> entries;  // None if the bytes can be written as they are.
  bool kept_last;
  std::array<std::uint64_t, FateCount> counts;
  Label label;
};

class Exporter {
 public:
  explicit Exporter(const Export& settings)
      : settings_(settings),
        out_(settings.path, settings.format == TensorFormat::Bullet || settings.format == TensorFormat::Plain
                                ? Output::Content::Text
                                : Output::Content::Binary) {
    if (settings_.format == TensorFormat::Npy) begin_npy(out_, labelled_npy_fields(settings_.layout));
  }

  // Runs on any thread.
  void encode(const Game& game, Encoded& encoded) const {
    encoded.bytes.clear();
    encoded.entries.clear();
    encoded.kept_last = false;
    encoded.counts = {};
    encoded.label = label_for(game.is_position);
    if (packs_) encode_start(game, encoded);
    encode_positions(game, encoded);
  }

  bool emit(Encoded& encoded) {
    if (games_++ == 0) begin(encoded.label);
    if (encoded.label != label_) throw Error("the input holds both games and positions; choose a --label");
    for (std::size_t fate = 0; fate < FateCount; ++fate) counts_[fate] += encoded.counts[fate];
    encoded.entries.empty() ? out_.write(encoded.bytes) : write_entries(encoded);
    if (settings_.format == TensorFormat::Npy)
      encoded.bytes = std::string();  // Too large to keep for each game.
    return true;
  }

  void flush() { out_.flush(); }

  void finish(bool strict, const Log& log) {
    if (games_ == 0) begin(label_for(false));
    const std::uint64_t written = counts_[Kept] - duplicates_;
    report_written(written, games_, reasons_left_out(), strict, log);
    if (settings_.format == TensorFormat::Compact) out_.write(tensor_trailer(written));
    if (settings_.format == TensorFormat::Npy)
      out_.rewrite_start(npy_header(labelled_npy_fields(settings_.layout), written));
    out_.finish();
  }

 private:
  void encode_positions(const Game& game, Encoded& encoded) const {
    PositionFilter filter(settings_.drop, game.start);
    for (GamePositions at(game); at.advance();) {
      TensorRecord& record = at.record();
      if (!game.is_position) filter.reach(at.position());
      const std::size_t earlier = game.is_position ? 2 * game.start.move_number() - 2 : record.ply;
      const bool has_progress = !game.is_position || encoded.label != Label::Progress;
      if (const Fate fate = filter.drops(at.position(), record.next, earlier) ? Dropped
                            : has_progress                                    ? label(record, encoded.label)
                                                                              : NoProgress;
          fate != Kept) {
        ++encoded.counts[fate];
        encoded.kept_last = false;
        continue;
      }
      append(encoded.bytes, at);
      ++encoded.counts[Kept];
      const bool follows = std::exchange(encoded.kept_last, true);
      if (settings_.dedupe || packs_)
        encoded.entries.push_back(
            {settings_.dedupe ? position_key(at.position()) : PositionKey{}, encoded.bytes.size(), follows});
    }
  }

  // Only a game that was read from viriformat has an eval of its start.
  void encode_start(const Game& game, Encoded& encoded) const {
    const auto eval = parse_centipawns_eval(game.tag(kStartEvalTag));
    if (!eval || game.moves.empty()) return;
    encode_positions({.result = game.result,
                      .start = game.start,
                      .is_position = true,
                      .position_eval = eval,
                      .best_moves = {game.moves.front()}},
                     encoded);
  }

  // viriformat has no way to pass over a position, so each run of them that is written becomes a game, in
  // which only the first has its board.
  void write_entries(const Encoded& encoded) {
    bool in_run = false;
    const auto end_run = [&] {
      if (std::exchange(in_run, false)) out_.write(bytes_of(ScoredMove{}));
    };
    for (std::size_t start = 0; const auto& [key, end, follows] : encoded.entries) {
      const std::string_view bytes = std::string_view(encoded.bytes).substr(start, end - start);
      start = end;
      const bool is_new = !settings_.dedupe || seen_.insert(static_cast<std::uint64_t>(key));
      if (!is_new || !follows) end_run();
      if (is_new) out_.write(bytes.substr(in_run ? sizeof(PackedBoard) : 0));
      duplicates_ += is_new ? 0 : 1;
      in_run = is_new && packs_;
    }
    end_run();
  }

  Label label_for(bool is_position) const {
    return is_for_other_trainers(settings_.format)
               ? Label::Eval
               : settings_.label.value_or(is_position ? Label::Eval : Label::Progress);
  }

  void begin(Label label) {
    label_ = label;
    if (settings_.format == TensorFormat::Compact) out_.write(tensor_header(label));
  }

  std::string reasons_left_out() const {
    std::string causes;
    const auto mention = [&](std::uint64_t count, std::string_view cause) {
      if (count != 0) causes += fmt::format("{} {} {}", causes.empty() ? "" : ",", count, cause);
    };
    mention(counts_[Dropped], "by the --drop options");
    mention(counts_[Unlabelled], lack_of(label_));
    mention(counts_[NoResult], lack_of(Label::Result));
    mention(counts_[NoNextMove], "without a next move");
    mention(counts_[NoProgress], "that are of no game, and so have no progress");
    mention(counts_[TooManyPieces], fmt::format("with over {} pieces", kMostTrainerPieces));
    mention(counts_[Chess960Castling], "with Chess960 castling rights");
    mention(duplicates_, "seen before");
    return causes;
  }

  // Gives the record its label, or says what it lacks for this format.
  Fate label(TensorRecord& record, Label label) const {
    if (settings_.eval_scale != 1) record.score = record.score.scaled(settings_.eval_scale);
    // The stream keeps the positions of unfinished games, for readers that choose another label.
    const bool kept_anyway = label == Label::Progress && settings_.format == TensorFormat::Compact;
    const std::optional<float> value =
        kept_anyway ? label_of(record, label).value_or(0) : label_of(record, label);
    if (!value) return Unlabelled;
    record.label = *value;
    if (!is_for_other_trainers(settings_.format)) return Kept;
    if (record.result() == Result::Unknown) return NoResult;
    if (settings_.format != TensorFormat::Bullet && !record.next) return NoNextMove;
    // Stockfish's converter reads every FEN as standard chess.
    if (settings_.format == TensorFormat::Plain && (record.flags & TensorRecord::Chess960) != 0 &&
        (record.castling_files[White] | record.castling_files[Black]) != 0)
      return Chess960Castling;
    return std::popcount(record.occupied()) > kMostTrainerPieces ? TooManyPieces : Kept;
  }

  void append(std::string& bytes, const GamePositions& at) const {
    const Position& position = at.position();
    const TensorRecord& record = at.record();
    switch (settings_.format) {
      case TensorFormat::Compact: bytes += bytes_of(record); break;
      case TensorFormat::Npy: append_npy_row(bytes, settings_.layout, position, record.label); break;
      case TensorFormat::Bullet: append_bullet_line(bytes, position, record); break;
      case TensorFormat::Plain: append_plain_entry(bytes, position, record); break;
      case TensorFormat::Viriformat: append_packed_entry(bytes, position, record, *at.eval()); break;
      case TensorFormat::Samples: break;
    }
  }

  const Export& settings_;
  bool packs_ = settings_.format == TensorFormat::Viriformat;
  Label label_ = Label::Progress;
  Output out_;
  std::array<std::uint64_t, FateCount> counts_{};
  KeySet seen_;
  std::uint64_t games_ = 0, duplicates_ = 0;
};

}  // namespace

void begin_npy(Output& out, std::string_view fields) {
  if (!out.can_rewrite_start()) throw UsageError("--format npy needs -o FILE, a regular file without .zst");
  out.write(npy_header(fields, 0));
}

void report_written(std::uint64_t positions, std::uint64_t games, const std::string& left_out, bool strict,
                    const Log& log) {
  constexpr std::string_view kNoneFits = "no game has a move that fits the options";
  const bool is_empty = positions == 0 && games > 0;
  if (strict && is_empty)
    throw Error("no position to write", left_out.empty() ? kNoneFits : "left out" + left_out);
  if (!left_out.empty())
    log.note(fmt::format("wrote {} position{}; left out{}", positions, positions == 1 ? "" : "s", left_out));
  else if (is_empty)
    log.note(fmt::format("wrote no position, as {}", kNoneFits));
}

void export_positions(const InputOptions& input, const Export& settings, const Log& log) {
  Exporter exporter(settings);
  map_games<Encoded>(
      input, {{.fields = false, .tags = settings.format == TensorFormat::Viriformat}},
      {.work = [&](const Game& game, Encoded& encoded, Job) { exporter.encode(game, encoded); },
       .emit = [&](Encoded& encoded) { return exporter.emit(encoded); },
       .flush = [&] { exporter.flush(); }},
      log);
  exporter.finish(input.strict, log);
}

}  // namespace plypipe::tensors
