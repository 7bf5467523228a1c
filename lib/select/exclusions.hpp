#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "formats/reader.hpp"

namespace plypipe::select {

// What the games of some files hold, to find the same in others.
class Exclusions {
 public:
  enum class Overlap { Game, Id, Moves, Position, Player };

  // Reads the files as `like` would be read, but whole. Throws Error for one that lacks what is compared.
  Exclusions(const std::vector<std::string>& paths, Overlap by, InputOptions like, const Log& log);

  // Nothing if the game lacks what is compared. Safe on any thread.
  std::optional<bool> holds(const Game& game) const;
  std::string_view what_is_compared() const;  // As in "no game has a player".

 private:
  struct Keys {
    std::vector<std::uint64_t> all;
    bool of_whole_game = false;  // They are the positions of a game from its first move.
    bool lacking = false;        // The game lacks what is compared.
  };

  void find_keys(const Game& game, Keys& keys) const;

  Overlap by_;
  KeySet keys_, of_whole_games_;
  bool only_whole_games_ = true, empty_ = true;
};

}  // namespace plypipe::select
