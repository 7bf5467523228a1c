#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/output.hpp"
#include "movevec/vectors.hpp"

// The tables of movevec(1). The vectors must be normalised.

namespace plypipe::movevec {

// Throws Error for a move without a vector.
void write_neighbours(const Vectors& vectors, const std::vector<std::string>& moves, std::size_t most,
                      Output& out);

void write_move_map(const Vectors& vectors, Output& out);

// A game is the mean of its first `plies` moves. Throws Error if there are games, and none has a known move.
void write_game_map(const Vectors& vectors, Corpus& games, std::size_t plies, Output& out);

}  // namespace plypipe::movevec
