#pragma once

#include <string_view>

namespace plypipe::search {

// The numbers of the search that depend on how good the network is. The first three are centipawns per ply of
// depth, and 0 turns off any of the last four.
struct Margins {
  int reverse_futility = 55;
  int futility = 70;
  int capture_loss = 90;
  int reduction = 800;      // Of any late move, in 1024ths of a ply.
  int probcut = 200;        // How far a capture must beat beta in a shallow search to end the node.
  int deeper = 40;          // How far a reduced move must beat the best so far to earn an extra ply.
  int counter_bonus = 100;  // The history that a move earns for leaving no good answer.
  int endings = 1;          // Whether it knows queen against rook, and the wrong bishop.
};

// Reads changes such as "futility=90 probcut=0". Throws Error.
Margins changed_margins(Margins margins, std::string_view changes);

}  // namespace plypipe::search
