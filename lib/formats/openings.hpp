#pragma once

#include <string>
#include <unordered_map>

#include "base/log.hpp"
#include "games/game.hpp"

namespace plypipe::inline formats {

// Names games by the last position that they share with a file of named lines, so by any order of moves.
class OpeningNames {
 public:
  static constexpr std::string_view kUsualPath = "/usr/share/pgn-extract/eco.pgn";

  OpeningNames(const std::string& path, const Log& log);  // An empty path names nothing. Throws Error.

  bool empty() const { return by_position_.empty(); }
  void fill_in(Game& game) const;  // The ECO code and the Opening tag, where they are missing.

 private:
  struct Opening {
    std::string eco, name;
  };

  std::unordered_map<PositionKey, Opening> by_position_;
  std::size_t longest_ = 0;
};

}  // namespace plypipe::inline formats
