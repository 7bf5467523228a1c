#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/file.hpp"

namespace plypipe::inline io {

// Eight bytes that sort as the number does. Join them for a key of several parts.
std::string sort_key(std::uint64_t number);

// A merge sort of any amount of records, by the bytes of their keys. Records with equal keys keep their
// order. What does not fit in memory waits in a nameless file.
class Sorter {
 public:
  using Visit = std::function<bool(std::string_view key, std::string_view record)>;  // False stops.

  // Only the first `most` are wanted, so that a few of very many need no disk.
  explicit Sorter(std::size_t memory_bytes, std::uint64_t most = UINT64_MAX)
      : memory_bytes_(memory_bytes), most_(most) {}

  void add(std::string_view key, std::string_view record);
  void drain(const Visit& visit);  // Leaves it empty.

 private:
  struct Place {
    std::uint64_t key_start;  // As a number, which settles most comparisons.
    std::size_t offset;
  };
  struct Run {
    std::uint64_t begin, end;
  };
  class RunReader;
  class RunWriter;

  void drain_memory(const Visit& visit);
  void drop_unwanted();
  void spill();
  void merge(std::span<const Run> runs, const Visit& visit) const;

  std::size_t memory_bytes_;
  std::uint64_t most_;
  std::string entries_;
  std::vector<Place> places_;
  std::unique_ptr<NamelessFile> file_;
  std::vector<Run> runs_;  // Sorted stretches of the file, the oldest first.
};

}  // namespace plypipe::inline io
