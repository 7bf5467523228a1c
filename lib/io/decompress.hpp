#pragma once

#include "io/source.hpp"

namespace plypipe::inline io {

// Undoes zstd, gzip or bzip2 compression, recognised by content. Other input passes as it is.
Input decompressed(Input input);

}  // namespace plypipe::inline io
