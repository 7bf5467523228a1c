#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace plypipe::inline io {

// Sorts any amount of records by keys that are hashes or random numbers, which groups or shuffles them. What
// does not fit in memory waits in nameless files. Records with equal keys keep their order.
class HashSorter {
 public:
  using Visit = std::function<bool(std::uint64_t key, std::string_view record)>;  // False stops.

  explicit HashSorter(std::size_t memory_bytes, int sorted_bits = 0);
  ~HashSorter();

  void add(std::uint64_t key, std::string_view record);
  bool drain(const Visit& visit);  // After the last record. False if it was stopped.

 private:
  struct Bucket;

  void spill();

  std::size_t memory_bytes_;
  int sorted_bits_;  // The leading ones, which all keys here share.
  std::string entries_;
  std::size_t count_ = 0;
  std::vector<std::unique_ptr<Bucket>> buckets_;
};

}  // namespace plypipe::inline io
