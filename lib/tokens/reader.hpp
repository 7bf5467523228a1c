#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "io/input.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe::tokens {

// Words, numbered from 0 in the order in which they were added.
class WordIndex {
 public:
  WordIndex() = default;
  WordIndex(WordIndex&&) noexcept = default;  // A copy's keys would point into the original.
  WordIndex& operator=(WordIndex&&) noexcept = default;

  std::uint32_t add(std::string_view word);  // Its number, old or new.
  std::optional<std::uint32_t> find(std::string_view word) const;
  const std::string& operator[](std::size_t number) const { return words_[number]; }
  std::size_t size() const { return words_.size(); }

 private:
  std::deque<std::string> words_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

using Words = std::vector<std::string_view>;
using VisitGame = std::function<void(const Words&)>;

// Reads the output of pgn2tokens, as text or as 16-bit ids, which it tells apart by content. `visit` gets
// each game's words, without begin and end tokens; an Error that it throws gains the game's place. `ids`
// gives ids their meaning. Throws TruncatedError for a cut-off stream, after visiting its whole games.
void read_token_games(Input input, const Vocabulary& ids, const VisitGame& visit);
// The same for all of a tool's inputs.
void read_token_games(const InputOptions& input, const Vocabulary& ids, const VisitGame& visit,
                      const Log& log);

}  // namespace plypipe::tokens
