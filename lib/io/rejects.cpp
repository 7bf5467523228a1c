#include "io/rejects.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "io/display.hpp"

namespace plypipe::inline io {
namespace {

constexpr std::uint64_t kMostWarnings = 20;

}  // namespace

RejectLog::RejectLog(const InputOptions& input, std::string_view noun, const Log& log)
    : log_(log),
      noun_(noun),
      strict_(input.strict),
      allow_truncated_(input.allow_truncated),
      file_(input.rejects) {}

void RejectLog::keep(std::string_view text) {
  if (file_) file_->write(text);
}

void RejectLog::reject(std::string_view place, std::string_view cause, std::string_view kind, bool at_a_cut) {
  if (strict_ && !at_a_cut) {
    close();
    throw Error(place, cause);
  }
  if (!file_) note_loss(fmt::format("a {} was skipped (--rejects FILE would keep it)", noun_));
  if (++rejected_ <= kMostWarnings) log_.note(fmt::format("{}: {}; skipped", place, cause));
  if (kind.empty()) return;
  const auto known =
      std::find_if(by_kind_.begin(), by_kind_.end(), [kind](auto& entry) { return entry.first == kind; });
  ++(known != by_kind_.end() ? *known : by_kind_.emplace_back(kind, 0)).second;
}

void RejectLog::cut_off(const TruncatedError& error) {
  if (allow_truncated_ || truncation_) return log_.note(error.what());
  truncation_ =
      std::make_exception_ptr(Error(fmt::format("{} (--allow-truncated accepts that)", error.what())));
  if (strict_) finish({}, std::nullopt);
}

std::optional<std::string_view> RejectLog::next_line(LineReader& lines) {
  try {
    return lines.next();
  } catch (const TruncatedError& error) {
    cut_off(error);
    return std::nullopt;
  }
}

void RejectLog::close() {
  if (std::exchange(closed_, true)) return;
  if (rejected_ > kMostWarnings) {
    std::vector<std::string> counts;
    counts.reserve(by_kind_.size());
    for (const auto& [kind, count] : by_kind_) counts.push_back(fmt::format("{} {}", count, kind));
    log_.note(fmt::format("skipped {} {}s in all{}{}", rejected_, noun_, counts.empty() ? "" : ": ",
                          join(counts, ", ")));
  }
  if (file_) file_->flush();
}

void RejectLog::finish(std::string_view input_name, std::optional<std::uint64_t> records) {
  close();
  if (truncation_) std::rethrow_exception(truncation_);
  if (records == rejected_) throw Error(input_name, "holds no readable " + noun_);
}

void SkippedMembers::add(const std::string& why) {
  if (strict_) throw Error(why);
  note_loss("a member of an archive was skipped");
  if (++count_ <= kMostWarnings) log_.note(why + "; passed over");
}

void SkippedMembers::end_archive(std::string_view name) {
  if (count_ > 0) log_.note(fmt::format("{}: skipped {}", name, counted(std::exchange(count_, 0), "member")));
}

}  // namespace plypipe::inline io
