#include "games/ledger.hpp"

#include <fmt/core.h>

namespace plypipe {
namespace {

constexpr std::uint64_t kMostWarnings = 20;

std::string_view describe(Fault fault) {
  switch (fault) {
    case Fault::IllegalMove: return "illegal move";
    case Fault::AmbiguousMove: return "ambiguous move";
    case Fault::NullMove: return "null move";
    case Fault::UnreadableMove: return "unreadable move";
    case Fault::OtherVariant: return "unsupported variant";
    case Fault::BadPosition: return "bad position";
    case Fault::CutOff: return "cut off";
    case Fault::Malformed: return "malformed";
    case Fault::OverLimit: break;
  }
  return "over a limit";
}

}  // namespace

Ledger::Ledger(const GameInput& input, const Log& log)
    : log_(log), strict_(input.strict), allow_truncated_(input.allow_truncated) {
  if (!input.rejects_path.empty()) rejects_file_.emplace(input.rejects_path);
}

void Ledger::begin_batch(const Batch& batch) {
  if (batch.chunk.holds == Chunk::Holds::MoreOfLargeRecord && rejects_file_)
    rejects_file_->write(batch.chunk.text());
  if (batch.chunk.file == file_) return;
  file_ = batch.chunk.file;
  files_ += file_->format ? 1 : 0;
  lines_in_file_ = file_->format ? file_->format->header_lines() : 0;
  records_in_file_ = 0;
  header_kept_ = false;
}

void Ledger::keep_text(const Batch& batch, std::string_view text) {
  if (!header_kept_) rejects_file_->write(file_->format->header());
  header_kept_ = true;
  if (batch.chunk.holds != Chunk::Holds::Records) return rejects_file_->write(text);
  while (!text.empty() && is_line_end(text.back())) text.remove_suffix(1);
  rejects_file_->write(text);
  rejects_file_->write(text.starts_with('[') ? "\n\n" : "\n");
}

void Ledger::reject(const Batch& batch, const Reject& reject) {
  if (rejects_file_) keep_text(batch, reject.text);
  // Half a game at the end of a cut-off stream is that stream's fault, which end_batch deals with.
  const bool at_the_cut = batch.chunk.failure && reject.records_before + 1 == batch.records;
  const bool fatal = strict_ && !at_the_cut;
  if (fatal || rejected_ < kMostWarnings) {
    const std::string place =
        fmt::format("{}:{}: game {}", file_->name, lines_in_file_ + reject.lines_before + 1,
                    records_in_file_ + reject.records_before + 1);
    if (fatal) throw Error(place, reject.flaw.cause);
    log_.note(fmt::format("{}: {}; skipped", place, reject.flaw.cause));
  }
  ++rejected_;
  ++by_fault_[reject.flaw.fault];
}

void Ledger::end_batch(const Batch& batch) {
  lines_in_file_ += batch.lines;
  records_in_file_ += batch.records;
  records_ += batch.records;
  if (!batch.chunk.failure) return;
  try {
    std::rethrow_exception(batch.chunk.failure);
  } catch (const TruncatedError& error) {
    // The other files are still read, and the first cut is the one that fails the pass.
    if (allow_truncated_ || truncation_) return log_.note(error.what());
    truncation_ =
        std::make_exception_ptr(Error(fmt::format("{} (--allow-truncated accepts that)", error.what())));
    if (strict_) std::rethrow_exception(truncation_);
  }
}

void Ledger::close() {
  if (rejected_ > kMostWarnings) {
    std::string counts;
    for (const auto& [fault, count] : by_fault_)
      counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", count, describe(fault));
    log_.note(fmt::format("skipped {} games in all: {}", rejected_, counts));
  }
  if (rejects_file_) rejects_file_->finish();
}

void Ledger::check_whole_pass() const {
  if (truncation_) std::rethrow_exception(truncation_);
  if (files_ > 0 && records_ == rejected_)
    throw Error(files_ == 1 ? file_->name : "the input", "holds no readable game");
}

}  // namespace plypipe
