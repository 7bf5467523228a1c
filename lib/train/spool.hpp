#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/random.hpp"
#include "io/file.hpp"
#include "train/learner.hpp"

namespace plypipe::train {

// Shrinks the blocks of a spool whose records all have one size. A block is given and returned with their
// sizes.
struct BlockCodec {
  std::size_t record_size;
  void (*pack)(std::string_view block, std::string& packed);
  void (*unpack)(std::string_view packed, std::span<char> block);
};

// Records of any size, kept in a nameless file under $TMPDIR and read back a block at a time.
// In a block, each record follows its size.
class Spool {
 public:
  using RecordSize = std::uint32_t;

  struct Block {
    std::uint64_t offset;
    std::uint32_t size, records, stored_size;
  };

  explicit Spool(const BlockCodec* codec = nullptr) : codec_(codec) {}

  void add(std::string_view record);          // Throws Error when the disk is full.
  void add_to_hash(std::string_view record);  // Alone, without keeping it.
  void flush();                               // Makes all that was added show in the functions below.

  std::uint64_t records() const { return records_; }
  std::uint64_t bytes() const { return bytes_; }
  std::uint64_t stored_bytes() const { return file_.size(); }
  std::size_t record_size() const { return codec_ != nullptr ? codec_->record_size : 0; }  // 0 if it varies.

  std::uint64_t hash() const { return hash_; }
  const std::vector<Block>& blocks() const { return blocks_; }
  void read(const Block& block, char* to) const;  // From any thread.

  void each_record(const std::function<void(std::string_view)>& visit) const;  // In the order of adding.

  static std::string_view record_at(const char* size_field) {
    return {size_field + sizeof(RecordSize), load<RecordSize>(size_field)};
  }

 private:
  void write_block();
  void hash_block();

  const BlockCodec* codec_;
  NamelessFile file_;
  std::string pending_, unhashed_;
  std::uint32_t pending_records_ = 0;
  std::vector<Block> blocks_;
  std::uint64_t records_ = 0, bytes_ = 0, hash_ = 0;
};

// What a trainer learns from and what it holds out, as records whose meaning only the Learner knows.
class TrainingData {
 public:
  explicit TrainingData(double test_share, const BlockCodec* codec = nullptr)
      : test_share_(test_share), train_(codec), test_(codec) {}

  // `game` is any number that all records of one game share, best a hash of its moves. It alone decides
  // the side, so no seed, order or repeated game can leak a held-out game into training.
  void add(std::uint64_t game, std::string_view record) { (holds_out(game) ? test_ : train_).add(record); }
  // For a record that release 1 learned from and we do not: its checkpoints must still know their data.
  void leave_out(std::uint64_t game, std::string_view record) {
    (holds_out(game) ? test_ : train_).add_to_hash(record);
  }
  bool holds_out(std::uint64_t game) const { return unit_interval(scramble(game + kSalt)) < test_share_; }

  // For a trainer that has its own rule of what to hold out.
  Spool& train() { return train_; }
  Spool& test() { return test_; }
  Spool& judged() { return judged_; }  // For the verdict, where the test side has chosen the weights.

  void flush() {
    train_.flush();
    test_.flush();
  }
  std::uint64_t hash() const { return scramble(train_.hash()) ^ test_.hash(); }  // Of what has been flushed.

 private:
  // Keeps this split independent of the samples and shards that filters draw from the same hash.
  static constexpr std::uint64_t kSalt = 0x68656c642d6f7574;

  double test_share_;
  Spool train_, test_, judged_;
};

// A spool's records in an endless random order that has each once an epoch. An epoch deals the blocks at
// random into windows that fit in memory, and shuffles the records of each window; so data that fits is
// shuffled perfectly. The order depends on the seed alone, and can be entered anywhere.
class Shuffler {
 public:
  Shuffler(const Spool& spool, std::size_t memory_bytes, Seed seed, unsigned threads = 1);  // Under 4 GiB.

  // The records from place `first` of the order on, valid until the next call. The spool must have some.
  RecordBatch read(std::uint64_t first, std::size_t count);

 private:
  void carry_batch();
  void enter_window(std::uint64_t place);
  void deal_blocks(std::uint64_t epoch);
  void load_blocks(std::span<const Spool::Block> blocks);
  void index_records();
  std::string_view record_at(std::size_t offset) const;

  const Spool& spool_;
  Seed seed_;
  unsigned threads_;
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
