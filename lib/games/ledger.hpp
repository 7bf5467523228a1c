#pragma once

#include <map>
#include <optional>

#include "games/batch.hpp"
#include "io/output.hpp"

namespace plypipe {

// Accounts for every record of a pass, in input order: warns of bad games, keeps their text, and
// decides whether the pass has failed.
class Ledger {
 public:
  Ledger(const GameInput& input, const Log& log);

  // For each batch: begin_batch, each of its rejects, end_batch. They throw Error to stop the pass.
  void begin_batch(const Batch& batch);
  void reject(const Batch& batch, const Reject& reject);
  void end_batch(const Batch& batch);

  void close();                   // Prints the counts and completes the rejects file, however the pass ended.
  void check_whole_pass() const;  // Throws if a stream was cut off, or if nothing was readable.

  std::uint64_t records() const { return records_; }

 private:
  void keep_text(const Batch& batch, std::string_view text);

  const Log& log_;
  bool strict_, allow_truncated_;
  std::optional<Output> rejects_file_;

  std::shared_ptr<const Chunk::File> file_;
  std::uint64_t lines_in_file_ = 0, records_in_file_ = 0;
  bool header_kept_ = false;

  std::uint64_t files_ = 0, records_ = 0, rejected_ = 0;
  std::map<Fault, std::uint64_t> by_fault_;
  std::exception_ptr truncation_;
};

}  // namespace plypipe
