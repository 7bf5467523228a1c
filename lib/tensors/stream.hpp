#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/source.hpp"
#include "tensors/record.hpp"

namespace plypipe::tensors {

// A tensor stream is a header, the bytes of its records, and a trailer that counts them.
std::string tensor_header(Label label);
std::string tensor_trailer(std::uint64_t records);

// Reads a tensor stream, or several that were joined with cat.
class TensorReader {
 public:
  // Throws Error for any other kind of input. An empty input is an empty stream.
  TensorReader(Input input, bool allow_truncated);

  // Some well-formed records, valid until the next call; none at the end. Throws Error for a damaged or
  // cut-off stream, after delivering every record before the fault.
  std::span<const TensorRecord> next();

  std::optional<Label> label() const { return label_; }  // Of the records last returned.
  std::optional<double> share_read() const { return input_.share_read(); }
  std::string where(const TensorRecord& record) const;  // It must be among those last returned.

 private:
  bool refill();
  void read_frame(const TensorRecord& frame);
  [[noreturn]] void fail(std::string_view cause) const;

  Input input_;
  bool allow_truncated_;
  std::vector<TensorRecord> block_;
  std::size_t next_ = 0;   // In records.
  std::size_t bytes_ = 0;  // In the block; the last record may be incomplete.
  std::uint64_t bytes_before_block_ = 0;
  std::optional<Label> label_;
  std::optional<std::uint64_t> records_;  // Since the header; nothing between two streams.
};

}  // namespace plypipe::tensors
