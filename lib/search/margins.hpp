#pragma once

#include <string_view>

#include "value/network.hpp"

namespace plypipe::search {

// The numbers of the search that depend on how good the network is. The first three are centipawns per ply of
// depth, and 0 turns off what starts as 0. These defaults are for version 1, whose play must not change.
struct Margins {
  int reverse_futility = 80;
  int futility = 100;
  int capture_loss = 120;
  int reduction = 800;    // Of any late move, in 1024ths of a ply.
  int probcut = 0;        // How far a capture must beat beta in a shallow search to end the node.
  int deeper = 0;         // How far a reduced move must beat the best so far to earn an extra ply.
  int counter_bonus = 0;  // The history that a move earns for leaving no good answer.
  int endings = 0;        // Whether it knows queen against rook, and the wrong bishop.
};

Margins margins_for(const value::Architecture& architecture);

// Reads changes such as "futility=90 probcut=0". Throws Error.
Margins changed_margins(Margins margins, std::string_view changes);

}  // namespace plypipe::search
