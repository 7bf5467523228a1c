#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "train/learner.hpp"
#include "train/spool.hpp"

namespace plypipe::train {

// A spool's records in an endless random order that has each once an epoch. An epoch deals the blocks at
// random into windows that fit in memory, and shuffles the records of each window; so data that fits is
// shuffled perfectly. The order depends on the seed alone, and can be entered anywhere.
class Shuffler {
 public:
  Shuffler(const Spool& spool, std::size_t memory_bytes, Seed seed);  // Under 4 GiB.

  // The records from place `first` of the order on, valid until the next call. The spool must have some.
  RecordBatch read(std::uint64_t first, std::size_t count);

 private:
  void carry_batch();
  void enter_window(std::uint64_t place);
  void deal_blocks(std::uint64_t epoch);
  void load_blocks(std::span<const Spool::Block> blocks);
  void index_records();

  const Spool& spool_;
  Seed seed_;
  std::size_t windows_;

  std::optional<std::uint64_t> dealt_epoch_;
  std::vector<Spool::Block> dealt_;

  std::vector<char> window_;
  std::uint64_t window_start_ = 0;    // The place of its first record in the order.
  std::vector<std::uint32_t> order_;  // Offsets into the window.

  std::vector<char> carried_;  // Copies of the batch's records whose window has gone.
  std::vector<std::string_view> batch_;
};

}  // namespace plypipe::train
