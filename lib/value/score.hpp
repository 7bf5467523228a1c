#pragma once

namespace plypipe::search {

// Centipawns for the side to move; or, near kMate, a mate so many plies from the root.
using Score = int;

inline constexpr int kMostPlies = 128;
inline constexpr int kMostDepth = 100;

inline constexpr Score kDraw = 0;
inline constexpr Score kMostEval = 20000;
inline constexpr Score kMate = 32000;
inline constexpr Score kSlowestMate = kMate - 1000;
inline constexpr Score kInfinite = kMate + 1;
inline constexpr Score kNoScore = -kInfinite - 1;

constexpr Score mates_at(int ply) { return kMate - ply; }
constexpr Score mated_at(int ply) { return ply - kMate; }
constexpr bool is_win(Score score) { return score >= kSlowestMate; }
constexpr bool is_loss(Score score) { return score <= -kSlowestMate; }
constexpr bool is_mate(Score score) { return is_win(score) || is_loss(score); }

// For a mate score: the moves until mate, negative when the side to move is mated.
constexpr int moves_to_mate(Score score) {
  return score > 0 ? (kMate - score + 1) / 2 : -(kMate + score) / 2;
}

}  // namespace plypipe::search
