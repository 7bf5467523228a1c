#pragma once

#include <string_view>
#include <vector>

#include "chess/move_text.hpp"
#include "games/scan.hpp"

namespace plypipe {

// Remembers how words were parsed. A few thousand spellings make up nearly all of any file, and one
// look-up costs far less than the unpredictable branches of parsing.
class MoveCache {
 public:
  // `word` holds the word's bytes, then zeros.
  const MoveText* find(Bytes8 word) const {
    const Entry& entry = entries_[places_[slot(word)]];
    return entry.word == word ? &entry.text : nullptr;
  }

  void remember(std::string_view word, const MoveText& text) {
    if (word.size() > kLongestWord) return;
    Bytes8 key = 0;
    std::memcpy(&key, word.data(), word.size());
    std::uint16_t& place = places_[slot(key)];
    if (place == 0) {
      place = static_cast<std::uint16_t>(entries_.size());
      entries_.emplace_back();
    }
    entries_[place] = {key, text};
  }

 private:
  static constexpr std::size_t kLongestWord = 6;  // A reader that looks at 7 bytes then sees its end.
  static constexpr int kSlotBits = 15;

  struct Entry {
    Bytes8 word = ' ';
    MoveText text;
  };

  static std::size_t slot(Bytes8 word) { return word * 0x9e3779b97f4a7c15 >> (64 - kSlotBits); }

  // Entries stand in order of first use, which packs the common ones into few cache lines.
  std::vector<std::uint16_t> places_ = std::vector<std::uint16_t>(std::size_t{1} << kSlotBits);
  std::vector<Entry> entries_ = std::vector<Entry>(1);
};

}  // namespace plypipe
