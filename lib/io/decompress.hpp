#pragma once

#include "io/source.hpp"

namespace plypipe::inline io {

enum class Lookahead { Frames, None };  // None suits a reader that wants only the start.

// Undoes zstd, gzip, bzip2 or xz compression, recognised by content. Other input passes as it is.
Input decompressed(Input input, Lookahead lookahead = Lookahead::Frames);

}  // namespace plypipe::inline io
