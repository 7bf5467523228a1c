#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/log.hpp"
#include "movevec/vectors.hpp"
#include "nn/spool.hpp"

namespace plypipe::movevec {

// Games as lists of word numbers, kept on disk so that they can be gone through many times.
class Corpus {
 public:
  static constexpr std::size_t kMostWords = 1 << 20;

  void add_game(std::string_view tokens);  // Throws Error past kMostWords distinct words.
  // Adds every line of token files; a blank one is a game without moves. Throws Error for other kinds of
  // input.
  void read(const std::vector<std::string>& paths, const Log& log);

  const Lexicon& words() const { return words_; }
  const std::vector<std::uint64_t>& counts() const { return counts_; }  // By word.

  void each_game(const std::function<void(std::span<const std::uint32_t>)>& visit);

 private:
  Lexicon words_;
  std::vector<std::uint64_t> counts_;
  std::vector<std::uint32_t> game_;
  Spool spool_;
};

}  // namespace plypipe::movevec
