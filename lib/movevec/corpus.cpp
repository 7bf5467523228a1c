#include "movevec/corpus.hpp"

#include "base/bytes.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "io/input.hpp"
#include "io/source.hpp"
#include "io/stream_kind.hpp"

namespace plypipe::movevec {

void Corpus::add_game(const tokens::Words& game) {
  game_.clear();
  for (const std::string_view word : game) game_.push_back(words_.add(word));
  if (words_.size() > kMostWords)
    throw Error("there are over a million distinct tokens, which cannot be moves");
  counts_.resize(words_.size());
  for (const std::uint32_t word : game_) ++counts_[word];
  spool_.add(bytes_of_all(std::span(game_)));
}

void Corpus::each_game(const std::function<void(std::span<const std::uint32_t>)>& visit) {
  static_assert(std::is_same_v<train::Spool::RecordSize, std::uint32_t>,
                "a block is read as an array of these");
  spool_.flush();
  std::vector<std::uint32_t> numbers;
  for (const train::Spool::Block& block : spool_.blocks()) {
    numbers.resize(block.size / sizeof numbers[0]);
    spool_.read(block, reinterpret_cast<char*>(numbers.data()));
    for (std::span<const std::uint32_t> rest = numbers; !rest.empty();) {
      const std::size_t length = rest[0] / sizeof numbers[0];
      visit(rest.subspan(1, length));
      rest = rest.subspan(1 + length);
    }
  }
}

}  // namespace plypipe::movevec
