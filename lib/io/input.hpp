#pragma once

#include <string>

#include "base/log.hpp"
#include "io/source.hpp"

namespace plypipe {

// Opens a file, or stdin for "-", and undoes zstd, gzip or bzip2 compression, recognised by content.
Input open_input(const std::string& path, const Log& log);

// The same for text, which also loses its byte order mark and is converted if it is UTF-16.
Input open_text(const std::string& path, const Log& log);

// The two steps on their own.
Input decompressed(Input input);
Input as_text(Input input);

}  // namespace plypipe
