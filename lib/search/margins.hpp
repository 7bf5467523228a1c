#pragma once

#include <string_view>

#include "value/network.hpp"

namespace plypipe::search {

// The numbers of the search that depend on how good the network is. Those in centipawns grow with each ply of
// depth. These defaults are for version 1, whose play must not change.
struct Margins {
  int reverse_futility = 80;
  int futility = 100;
  int capture_loss = 120;
  int reduction = 800;  // Of any late move, in 1024ths of a ply.
  int endings = 0;      // Whether it knows queen against rook, and the wrong bishop.
};

Margins margins_for(const value::Architecture& architecture);

// Reads changes such as "futility=90 endings=0". Throws Error.
Margins changed_margins(Margins margins, std::string_view changes);

}  // namespace plypipe::search
