#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/random.hpp"

namespace plypipe::train {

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

// What a trainer learns from and what it holds out, as records whose meaning only the Learner knows.
class TrainingData {
 public:
  explicit TrainingData(double test_share) : test_share_(test_share) {}

  // `game` is any number that all records of one game share, best a hash of its moves. It alone decides
  // the side, so no seed, order or repeated game can leak a held-out game into training.
  void add(std::uint64_t game, std::string_view record) { (holds_out(game) ? test_ : train_).add(record); }
  bool holds_out(std::uint64_t game) const { return unit_interval(scramble(game + kSalt)) < test_share_; }

  // For a trainer that has its own rule of what to hold out.
  Spool& train() { return train_; }
  Spool& test() { return test_; }

  void flush() {
    train_.flush();
    test_.flush();
  }
  std::uint64_t hash() const { return scramble(train_.hash()) ^ test_.hash(); }  // Of what has been flushed.

 private:
  // Keeps this split independent of the samples and shards that filters draw from the same hash.
  static constexpr std::uint64_t kSalt = 0x68656c642d6f7574;

  double test_share_;
  Spool train_, test_;
};

}  // namespace plypipe::train
