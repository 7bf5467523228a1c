#include "train/spool.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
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
  std::string packed;
  if (codec_ != nullptr) codec_->pack(pending_, packed);
  const std::string& stored = codec_ != nullptr ? packed : pending_;
  blocks_.push_back({file_.size(), static_cast<std::uint32_t>(pending_.size()), pending_records_,
                     static_cast<std::uint32_t>(stored.size())});
  file_.append(stored);
  bytes_ += pending_.size();

  records_ += pending_records_;
  pending_.clear();
  pending_records_ = 0;
}

void Spool::read(const Block& block, char* to) const {
  if (codec_ == nullptr) return file_.read(block.offset, {to, block.size});
  std::string packed(block.stored_size, '\0');
  file_.read(block.offset, packed);
  codec_->unpack(packed, {to, block.size});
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

Shuffler::Shuffler(const Spool& spool, std::size_t memory_bytes, Seed seed, unsigned threads)
    : spool_(spool),
      seed_(seed),
      threads_(threads),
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
      batch_.push_back(record_at(offset));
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
  struct Job {
    const Spool::Block* block;
    char* to;
  };
  auto block = blocks.begin();
  const auto produce = [&](Job& job) {
    if (block == blocks.end()) return false;
    job = {&*block, next};
    next += block++->size;
    return true;
  };
  ordered_map<Job>(
      {threads_}, produce, [this](Job& job, unsigned) { spool_.read(*job.block, job.to); },
      [](Job&) { return true; });
}

void Shuffler::index_records() {
  order_.clear();
  for (std::size_t offset = 0; offset < window_.size();) {
    order_.push_back(static_cast<std::uint32_t>(offset));
    offset += sizeof(Spool::RecordSize) + record_at(offset).size();
  }
}

// A size that is known saves a miss of the cache for each record, on the one thread that all others wait for.
std::string_view Shuffler::record_at(std::size_t offset) const {
  const std::size_t size = spool_.record_size();
  return size == 0 ? Spool::record_at(&window_[offset])
                   : std::string_view(&window_[offset + sizeof(Spool::RecordSize)], size);
}

}  // namespace plypipe::train
