#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/log.hpp"
#include "movevec/vectors.hpp"
#include "train/spool.hpp"

namespace plypipe::movevec {

// Games as lists of word numbers, kept on disk so that they can be gone through many times.
class Corpus {
 public:
  static constexpr std::size_t kMostWords = 1 << 20;

  void add_game(const tokens::Words& game);  // Throws Error past kMostWords distinct words.

  const tokens::WordIndex& words() const { return words_; }
  const std::vector<std::uint64_t>& counts() const { return counts_; }  // By word.

  void each_game(const std::function<void(std::span<const std::uint32_t>)>& visit);

 private:
  tokens::WordIndex words_;
  std::vector<std::uint64_t> counts_;
  std::vector<std::uint32_t> game_;
  train::Spool spool_;
};

}  // namespace plypipe::movevec
