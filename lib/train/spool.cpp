#include "train/spool.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "io/file.hpp"

namespace plypipe::train {
namespace {

// Small enough that thousands are mixed in memory at once, and large enough to read at a disk's pace.
constexpr std::size_t kBlockSize = std::size_t{32} << 10;

}  // namespace

void Spool::add(std::string_view record) {
  pending_ += bytes_of(static_cast<RecordSize>(record.size()));
  pending_ += record;
  ++pending_records_;
  if (pending_.size() >= kBlockSize) write_block();
  add_to_hash(record);
}

void Spool::add_to_hash(std::string_view record) {
  (unhashed_ += bytes_of(static_cast<RecordSize>(record.size()))) += record;
  if (unhashed_.size() >= kBlockSize) hash_block();
}

void Spool::flush() {
  write_block();
  hash_block();
}

void Spool::hash_block() {
  if (!unhashed_.empty()) hash_ = hash_bytes(unhashed_, hash_);
  unhashed_.clear();
}

void Spool::write_block() {
  if (pending_.empty()) return;
  blocks_.push_back({file_.size(), static_cast<std::uint32_t>(pending_.size()), pending_records_});
  file_.append(pending_);

  records_ += pending_records_;
  pending_.clear();
  pending_records_ = 0;
}

void Spool::each_record(const std::function<void(std::string_view)>& visit) const {
  std::string bytes;
  for (const Block& block : blocks_) {
    bytes.resize(block.size);
    read(block, bytes.data());
    for (std::size_t at = 0; at < bytes.size();) {
      const std::string_view record = record_at(&bytes[at]);
      visit(record);
      at += sizeof(RecordSize) + record.size();
    }
  }
}

Shuffler::Shuffler(const Spool& spool, std::size_t memory_bytes, Seed seed)
    : spool_(spool),
      seed_(seed),
      windows_(std::min((spool.bytes() + memory_bytes - 1) / memory_bytes, spool.blocks().size())) {}

RecordBatch Shuffler::read(std::uint64_t first, std::size_t count) {
  batch_.clear();
  while (batch_.size() < count) {
    const std::uint64_t place = first + batch_.size();
    if (place < window_start_ || place - window_start_ >= order_.size()) {
      carry_batch();
      enter_window(place);
    }
    const std::size_t from = place - window_start_;
    const std::size_t taken = std::min(count - batch_.size(), order_.size() - from);
    for (const std::uint32_t offset : std::span(order_).subspan(from, taken))
      batch_.push_back(Spool::record_at(&window_[offset]));
  }
  return batch_;
}

void Shuffler::carry_batch() {
  std::vector<char> copies;
  for (const std::string_view record : batch_) copies.insert(copies.end(), record.begin(), record.end());
  const char* next = copies.data();
  for (std::string_view& record : batch_) {
    record = {next, record.size()};
    next += record.size();
  }
  carried_ = std::move(copies);
}

void Shuffler::enter_window(std::uint64_t place) {
  const std::uint64_t epoch = place / spool_.records();
  if (dealt_epoch_ != epoch) deal_blocks(epoch);

  window_start_ = epoch * spool_.records();
  for (std::size_t window = 0;; ++window) {
    const std::size_t from = dealt_.size() * window / windows_, to = dealt_.size() * (window + 1) / windows_;
    const auto blocks = std::span(dealt_).subspan(from, to - from);
    std::uint64_t records = 0;
    for (const Spool::Block& block : blocks) records += block.records;
    if (place < window_start_ + records) {
      if (windows_ > 1 || window_.empty()) load_blocks(blocks);
      break;
    }
    window_start_ += records;
  }
  index_records();
  Random(seed_, 2 * window_start_ + 1).shuffle(std::span(order_));
}

void Shuffler::deal_blocks(std::uint64_t epoch) {
  dealt_ = spool_.blocks();
  if (windows_ > 1) Random(seed_, 2 * epoch).shuffle(std::span(dealt_));
  dealt_epoch_ = epoch;
}

void Shuffler::load_blocks(std::span<const Spool::Block> blocks) {
  std::size_t size = 0;
  for (const Spool::Block& block : blocks) size += block.size;
  if (size > window_.capacity()) window_ = std::vector<char>();  // Or growing would double the memory.
  window_.resize(size);
  char* next = window_.data();
  for (const Spool::Block& block : blocks) {
    spool_.read(block, next);
    next += block.size;
  }
}

void Shuffler::index_records() {
  order_.clear();
  for (std::size_t offset = 0; offset < window_.size();) {
    order_.push_back(static_cast<std::uint32_t>(offset));
    offset += sizeof(Spool::RecordSize) + Spool::record_at(&window_[offset]).size();
  }
}

}  // namespace plypipe::train
