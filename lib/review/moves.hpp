#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "games/game.hpp"
#include "review/judge.hpp"
#include "review/peers.hpp"

namespace plypipe::review {

// What is not known, or was not looked for, is empty.
struct MoveReview {
  std::optional<Verdict> verdict;
  std::optional<int> rating;  // Of the peers.
  std::optional<PeerPlay> peers;

  bool is_bad() const { return verdict && verdict->quality.judgment != Judgment::None; }
};

struct ReviewScope {
  std::optional<Color> side;  // The only one to review.
  std::optional<int> rating;  // The peers', in place of the mover's.
  // Picks the moves to review in full even if they are sound, by their index.
  std::function<bool(std::size_t)> in_full = [](std::size_t) { return false; };
};

// Confirms each move that looks suspect by `evals`, which has the start and then the position after each
// move, and sees how peers would play there. The deeper searches correct those evals. Gives an entry for each
// move.
std::vector<MoveReview> review_moves(const Game& game, std::span<std::optional<Eval>> evals,
                                     const ReviewScope& scope, Judge& judge, Peers& peers);

}  // namespace plypipe::review
