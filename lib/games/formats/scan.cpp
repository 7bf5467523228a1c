#include "games/formats/scan.hpp"

#include <algorithm>

namespace plypipe::inline games {

std::uint64_t count_line_ends(std::string_view text) {
  // Counting in single bytes, a block at a time, lets the compiler use whole vectors.
  constexpr std::size_t kBlock = 240;
  std::uint64_t total = 0;
  for (std::size_t start = 0; start < text.size(); start += kBlock) {
    const char* block = text.data() + start;
    const std::size_t size = std::min(kBlock, text.size() - start);
    std::uint8_t count = 0;
    for (std::size_t i = 0; i < size; ++i)
      count += int{block[i] == '\n'} | (int{block[i] == '\r'} & int{block[i + 1] != '\n'});
    total += count;
  }
  return total;
}

}  // namespace plypipe::inline games
