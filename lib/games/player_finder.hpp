#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "games/game.hpp"

namespace plypipe::inline games {

// Finds one player in games, by the whole name in any letter case. Safe to share between threads.
class PlayerFinder {
 public:
  explicit PlayerFinder(std::string_view name);

  // Needs only the names. Someone who plays against themselves is White.
  std::optional<Color> side_in(const Game& game);

  // Throws an Error that suggests the nearest of the names seen, unless some game had the player.
  void require_found() const;

 private:
  void consider(const std::string& name, std::string_view folded);

  std::string name_, folded_;
  std::vector<int> letter_pairs_;
  std::atomic<bool> found_ = false;

  std::mutex mutex_;
  std::string nearest_;
  std::atomic<double> likeness_ = 0;  // Of the nearest, up to 1.
};

}  // namespace plypipe::inline games
