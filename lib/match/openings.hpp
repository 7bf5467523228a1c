#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "base/random.hpp"
#include "engine/engine.hpp"

namespace plypipe::match {

struct OpeningSettings {
  std::string book;  // A file of EPD or FEN lines, or of games; empty for none.
  std::optional<int> book_plies;
  std::optional<int> random_plies;
  bool chess960 = false;

  int plies_drawn() const { return random_plies.value_or(book.empty() ? 8 : 0); }
};

// Where games start: a line of the book or a start position, then some random moves.
class Openings {
 public:
  // Throws Error for a book with a bad position or with no usable line.
  Openings(const OpeningSettings& settings, Seed seed, const Log& log);

  // Depends on the settings, the seed and the number alone. The game is not over there. No line of
  // the book comes twice before all have come once.
  History opening(std::uint64_t number) const;

  std::optional<std::uint64_t> count() const;  // Nothing if random moves make them countless.
  std::uint64_t book_hash() const { return book_hash_; }

 private:
  OpeningSettings settings_;
  Seed seed_;
  std::vector<History> lines_;
  std::uint64_t book_hash_ = 0;
};

}  // namespace plypipe::match
