#include "io/sorter.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "io/file.hpp"

namespace plypipe::inline io {
namespace {

constexpr int kBucketBits = 6;

// An entry is a key, a size, and so many bytes.
constexpr std::size_t kEntryHead = sizeof(std::uint64_t) + sizeof(std::uint32_t);
using EntryPlace = std::pair<std::uint64_t, std::size_t>;  // Its key and its offset.

std::string_view record_at(std::string_view entries, std::size_t at) {
  return entries.substr(at + kEntryHead, load<std::uint32_t>(&entries[at + sizeof(std::uint64_t)]));
}

std::vector<EntryPlace> places_in(std::string_view entries) {
  std::vector<EntryPlace> places;
  for (std::size_t at = 0; at < entries.size(); at += kEntryHead + record_at(entries, at).size())
    places.emplace_back(load<std::uint64_t>(&entries[at]), at);
  return places;
}

}  // namespace

struct HashSorter::Bucket {
  NamelessFile file;
  std::vector<std::size_t> blocks;  // Their sizes. Each holds whole entries.
  std::string pending;

  void flush() {
    if (pending.empty()) return;
    file.append(pending);
    blocks.push_back(pending.size());
    pending.clear();
  }
};

HashSorter::HashSorter(std::size_t memory_bytes, int sorted_bits)
    : memory_bytes_(memory_bytes), sorted_bits_(sorted_bits) {}
HashSorter::~HashSorter() = default;

void HashSorter::add(std::uint64_t key, std::string_view record) {
  entries_.append(bytes_of(key)).append(bytes_of(static_cast<std::uint32_t>(record.size()))).append(record);
  // A string may have twice the room that it uses.
  const bool full = 2 * entries_.size() + ++count_ * sizeof(EntryPlace) > memory_bytes_;
  if (full && sorted_bits_ + kBucketBits <= 64) spill();
}

void HashSorter::spill() {
  constexpr std::size_t kBlockSize = std::size_t{128} << 10;
  while (buckets_.size() < 1U << kBucketBits) buckets_.push_back(std::make_unique<Bucket>());
  for (const auto& [key, at] : places_in(entries_)) {
    Bucket& bucket = *buckets_[key << sorted_bits_ >> (64 - kBucketBits)];
    bucket.pending.append(entries_, at, kEntryHead + record_at(entries_, at).size());
    if (bucket.pending.size() >= kBlockSize) bucket.flush();
  }
  for (const auto& bucket : buckets_) bucket->flush();
  entries_.clear();
  count_ = 0;
}

bool HashSorter::drain(const Visit& visit) {
  if (buckets_.empty()) {
    std::vector<EntryPlace> places = places_in(entries_);
    std::sort(places.begin(), places.end());
    return std::all_of(places.begin(), places.end(), [&](EntryPlace place) {
      return visit(place.first, record_at(entries_, place.second));
    });
  }
  spill();
  entries_.shrink_to_fit();
  for (std::string block; auto& bucket : buckets_) {
    HashSorter part(memory_bytes_, sorted_bits_ + kBucketBits);
    for (std::uint64_t offset = 0; const std::size_t size : bucket->blocks) {
      block.resize(size);
      bucket->file.read(offset, block);
      offset += size;
      for (const auto& [key, at] : places_in(block)) part.add(key, record_at(block, at));
    }
    bucket.reset();
    if (!part.drain(visit)) return false;
  }
  return true;
}

}  // namespace plypipe::inline io
