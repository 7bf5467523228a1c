#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/log.hpp"
#include "io/output.hpp"
#include "io/source.hpp"
#include "tokens/reader.hpp"
#include "train/spool.hpp"

namespace plypipe::movevec {

struct Vectors {
  static constexpr std::size_t kMostDimensions = 1024;

  tokens::WordIndex words;
  std::size_t dimensions = 0;
  std::vector<float> values;  // [words, dimensions]

  std::span<const float> row(std::size_t word) const { return {&values[word * dimensions], dimensions}; }
  void normalise();  // Gives every row length 1, unless it is zero.
};

// The text format of word2vec: a line "WORDS DIMENSIONS", then a line for each word with its numbers.
void write_vectors(const Vectors& vectors, Output& out);
Vectors read_vectors(Input input);  // Throws Error.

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
