#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace plypipe::census {

// Finds the commonest names of a stream in bounded memory, and keeps a Value for each. It is exact up to
// `capacity` different names. Beyond that, it forgets the rarer half whenever it is full; a name that
// returns starts again, and knows how many it may have missed: at most 2 / capacity of the stream.
template <class Value>
class Frequent {
 public:
  struct Entry {
    std::uint64_t key = 0, count = 0, missed = 0;
    std::string name;
    Value value{};
  };

  explicit Frequent(std::size_t capacity) : capacity_(capacity), slots_(std::bit_ceil(2 * capacity)) {
    entries_.reserve(capacity);
  }

  // `key` is a hash that tells names apart.
  Value& add(std::uint64_t key, std::string_view name) {
    if (entries_.size() == capacity_ && slot_of(key) == 0) forget_rarer_half();
    std::uint32_t& slot = slot_of(key);
    if (slot == 0) {
      entries_.push_back({.key = key, .missed = forgotten_, .name = std::string(name)});
      slot = static_cast<std::uint32_t>(entries_.size());
    }
    Entry& entry = entries_[slot - 1];
    ++entry.count;
    return entry.value;
  }

  std::vector<const Entry*> top(std::size_t most) const {
    std::vector<const Entry*> best;
    best.reserve(entries_.size());
    for (const Entry& entry : entries_) best.push_back(&entry);
    most = std::min(most, best.size());
    std::partial_sort(best.begin(), best.begin() + most, best.end(), [](const Entry* a, const Entry* b) {
      return std::tie(b->count, a->name, a->key) < std::tie(a->count, b->name, b->key);
    });
    best.resize(most);
    return best;
  }

  // No name, kept or not, came more often than its count plus this.
  std::uint64_t forgotten() const { return forgotten_; }

 private:
  std::uint32_t& slot_of(std::uint64_t key) {
    for (std::size_t at = key;; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0 || entries_[slot - 1].key == key) return slot;
    }
  }

  void forget_rarer_half() {
    std::vector<std::uint64_t> bounds;
    bounds.reserve(entries_.size());
    for (const Entry& entry : entries_) bounds.push_back(entry.count + entry.missed);
    const auto middle = bounds.begin() + bounds.size() / 2;
    std::nth_element(bounds.begin(), middle, bounds.end());
    forgotten_ = *middle;
    std::erase_if(entries_, [this](const Entry& entry) { return entry.count + entry.missed <= forgotten_; });
    std::fill(slots_.begin(), slots_.end(), 0);
    for (std::uint32_t i = 0; i < entries_.size(); ++i) slot_of(entries_[i].key) = i + 1;
  }

  std::size_t capacity_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> slots_;  // An entry's index plus one, or 0 if free.
  std::uint64_t forgotten_ = 0;
};

}  // namespace plypipe::census
