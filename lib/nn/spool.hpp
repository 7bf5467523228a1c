#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace plypipe {

// Records of any size, kept in a nameless file under $TMPDIR and read back a block at a time.
// In a block, each record follows its size.
class Spool {
 public:
  using RecordSize = std::uint32_t;

  struct Block {
    std::uint64_t offset;
    std::uint32_t size, records;
  };

  Spool() = default;
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  void add(std::string_view record);  // Throws Error when the disk is full.
  void flush();                       // Makes all that was added show in the functions below.

  std::uint64_t records() const { return records_; }
  std::uint64_t bytes() const { return bytes_; }
  std::uint64_t hash() const { return hash_; }
  const std::vector<Block>& blocks() const { return blocks_; }
  void read(const Block& block, char* to) const;
  void each_record(const std::function<void(std::string_view)>& visit) const;  // In the order of adding.

  static std::string_view record_at(const char* size_field) {
    return {size_field + sizeof(RecordSize), load<RecordSize>(size_field)};
  }

 private:
  void create();

  std::string name_;
  int fd_ = -1;
  std::string pending_;
  std::uint32_t pending_records_ = 0;
  std::vector<Block> blocks_;
  std::uint64_t records_ = 0, bytes_ = 0, hash_ = 0;
};

}  // namespace plypipe
