#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/output.hpp"
#include "io/source.hpp"

namespace plypipe::movevec {

// Words, numbered from 0 in the order in which they were added.
class Lexicon {
 public:
  Lexicon() = default;
  Lexicon(Lexicon&&) noexcept = default;  // A copy's keys would point into the original.
  Lexicon& operator=(Lexicon&&) noexcept = default;

  std::uint32_t add(std::string_view word);  // Its number, old or new.
  std::optional<std::uint32_t> find(std::string_view word) const;
  const std::string& operator[](std::size_t number) const { return words_[number]; }
  std::size_t size() const { return words_.size(); }

 private:
  std::deque<std::string> words_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

struct Vectors {
  static constexpr std::size_t kMostDimensions = 1024;

  Lexicon words;
  std::size_t dimensions = 0;
  std::vector<float> values;  // [words, dimensions]

  std::span<const float> row(std::size_t word) const { return {&values[word * dimensions], dimensions}; }
  void normalise();  // Gives every row length 1, unless it is zero.
};

// The text format of word2vec: a line "WORDS DIMENSIONS", then a line for each word with its numbers.
void write_vectors(const Vectors& vectors, Output& out);
Vectors read_vectors(Input input);  // Throws Error.

}  // namespace plypipe::movevec
