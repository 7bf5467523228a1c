#pragma once

#include "io/source.hpp"

namespace plypipe::inline io {

// Undoes zstd, gzip, bzip2 or xz compression, recognised by content. Other input passes as it is.
Input decompressed(Input input);

}  // namespace plypipe::inline io
