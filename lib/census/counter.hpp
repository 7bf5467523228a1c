#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/bytes.hpp"
#include "io/sorter.hpp"

namespace plypipe::census {

// Counts the names of a stream exactly, and keeps a Value for each, which must have +=. Whenever `capacity`
// names are in memory, their counts so far go to disk.
template <Plain Value>
class Counter {
 public:
  struct Entry {
    std::uint64_t key = 0, count = 0;
    std::string name;
    Value value{};
  };

  explicit Counter(std::size_t capacity) : capacity_(capacity), slots_(std::bit_ceil(2 * capacity)) {}

  // `key` is a hash that tells names apart.
  Value& add(std::uint64_t key, std::string_view name) {
    if (entries_.size() == capacity_ && slot_of(key) == 0) spill();
    std::uint32_t& slot = slot_of(key);
    if (slot == 0) {
      entries_.push_back({.key = key, .name = std::string(name)});
      slot = static_cast<std::uint32_t>(entries_.size());
    }
    Entry& entry = entries_[slot - 1];
    ++entry.count;
    return entry.value;
  }

  // The commonest, with ties by name. It leaves the counter empty.
  std::vector<Entry> take_top(std::size_t most) {
    spill();
    std::vector<Entry> best;
    const auto prune = [&] {
      std::ranges::sort(best, [](const Entry& a, const Entry& b) {
        return std::tie(b.count, a.name, a.key) < std::tie(a.count, b.name, b.key);
      });
      best.resize(std::min(best.size(), most));
    };
    spilled_.drain([&](std::string_view key_bytes, std::string_view bytes) {
      if (const auto key = load<std::uint64_t>(key_bytes.data()); best.empty() || best.back().key != key) {
        if (best.size() / 2 > most) prune();
        best.push_back({.key = key, .name = std::string(bytes.substr(sizeof(Part)))});
      }
      const auto part = load<Part>(bytes.data());
      best.back().count += part.count;
      best.back().value += part.value;
      return true;
    });
    prune();
    return best;
  }

 private:
  struct Part {
    std::uint64_t count;
    Value value;
  };

  std::uint32_t& slot_of(std::uint64_t key) {
    for (std::size_t at = key;; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0 || entries_[slot - 1].key == key) return slot;
    }
  }

  void spill() {
    for (std::string record; const Entry& entry : entries_)
      spilled_.add(bytes_of(entry.key),
                   record.assign(bytes_of(Part{entry.count, entry.value})).append(entry.name));
    entries_.clear();
    std::ranges::fill(slots_, 0);
  }

  std::size_t capacity_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> slots_;  // An entry's index plus one, or 0 if free.
  Sorter spilled_{std::size_t{32} << 20};
};

}  // namespace plypipe::census
