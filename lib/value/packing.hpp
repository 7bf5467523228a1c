#pragma once

#include "train/spool.hpp"

namespace plypipe::value {

// Keeps what training needs of a TensorRecord: the board, the side to move, and a label from 0 to 1 in 16
// bits. A board is stored as its difference from the one before, so a position of a game takes a few bytes.
extern const train::BlockCodec kExampleCodec;

}  // namespace plypipe::value
