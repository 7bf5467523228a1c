#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/log.hpp"
#include "io/input.hpp"
#include "io/output.hpp"

namespace plypipe::inline io {

// The log of bad records. It warns of them, keeps their text for --rejects, and decides whether a pass has
// failed.
class RejectLog {
 public:
  RejectLog(const InputOptions& input, std::string_view noun, const Log& log);  // A noun such as "game".

  void name_records(std::string_view noun) { noun_ = noun; }
  void keep(std::string_view text);
  // Counts a bad record, under its `kind` if there are several. Throws Error under --strict, unless the
  // record is only the victim of a cut.
  void reject(std::string_view place, std::string_view cause, std::string_view kind = {},
              bool at_a_cut = false);
  // A stream ended early. The other files are still read, and the first cut is the one that fails the pass.
  void cut_off(const TruncatedError& error);

  std::optional<std::string_view> next_line(LineReader& lines);  // For which a cut is the end.

  void close();  // Prints the counts, however the pass ended.
  // Closes, then throws Error if a stream was cut off, or if every one of so many records was bad.
  void finish(std::string_view input_name, std::optional<std::uint64_t> records);

 private:
  const Log& log_;
  std::string noun_;
  bool strict_, allow_truncated_, closed_ = false;
  std::shared_ptr<Output> file_;
  std::uint64_t rejected_ = 0;
  std::vector<std::pair<std::string_view, std::uint64_t>> by_kind_;
  std::exception_ptr truncation_;
};

// The same for the members of archives that are not read.
class SkippedMembers {
 public:
  SkippedMembers(const InputOptions& input, const Log& log) : log_(log), strict_(input.strict) {}

  void add(const std::string& why);  // It begins with the member's name. Throws Error under --strict.
  void end_archive(std::string_view name);

 private:
  const Log& log_;
  bool strict_;
  std::uint64_t count_ = 0;
};

}  // namespace plypipe::inline io
