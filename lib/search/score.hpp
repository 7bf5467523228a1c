#pragma once

#include "chess/position.hpp"

namespace plypipe::search {

// Centipawns for the side to move; or, near kMate, a mate so many plies from the root.
using MoverValue = int;

inline constexpr int kMostPlies = 128;
inline constexpr int kMostDepth = 100;

inline constexpr MoverValue kDraw = 0;
inline constexpr MoverValue kMostEval = 20000;
inline constexpr MoverValue kMate = 32000;
inline constexpr MoverValue kSlowestMate = kMate - 1000;
inline constexpr MoverValue kInfinite = kMate + 1;
inline constexpr MoverValue kNoScore = -kInfinite - 1;

constexpr MoverValue mates_at(int ply) { return kMate - ply; }
constexpr MoverValue mated_at(int ply) { return ply - kMate; }
constexpr bool is_win(MoverValue score) { return score >= kSlowestMate; }
constexpr bool is_loss(MoverValue score) { return score <= -kSlowestMate; }
constexpr bool is_mate(MoverValue score) { return is_win(score) || is_loss(score); }

// For a mate score: the moves until mate, negative when the side to move is mated.
constexpr int moves_to_mate(MoverValue score) {
  return score > 0 ? (kMate - score + 1) / 2 : -(kMate + score) / 2;
}

// The network's value, put right where training games teach little because they have ended by then: it
// gains a slope towards mate against a bare king, and loses a lead that cannot be turned into mate.
MoverValue with_endgame_rules(const Position& position, MoverValue network_value);

// Then: queen against rook gains a slope towards the edge, and rook's pawns that cannot drive the king from
// the corner lose their lead.
MoverValue with_known_endings(const Position& position, MoverValue value);

}  // namespace plypipe::search
