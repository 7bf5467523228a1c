#pragma once

#include <span>

#include "formats/writer.hpp"
#include "review/moves.hpp"

namespace plypipe::review {

// Gives each bad move a sign, a comment and a variation, and takes out those of earlier runs. What a person
// has written or changed stays.
void annotate(Game& game, std::span<const MoveReview> reviews);

GameFormat format_for_marks(const std::string& path);  // PGN, unless the name of the file says otherwise.

}  // namespace plypipe::review
