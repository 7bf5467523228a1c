#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/output.hpp"
#include "io/source.hpp"
#include "tokens/reader.hpp"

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

}  // namespace plypipe::movevec
