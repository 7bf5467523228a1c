#pragma once

#include <cstddef>

#include "formats/format.hpp"

namespace plypipe::inline formats {

// Reads a record as our own writer spells it, without a JSON parser, and returns its size. Zero if it is
// spelt in any other way or has a flaw; the general reader must then start again. Needs padded text.
std::size_t read_plain_record(const char* start, GameSink& sink);

}  // namespace plypipe::inline formats
