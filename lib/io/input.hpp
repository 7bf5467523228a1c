#pragma once

#include <string>
#include <vector>

#include "base/log.hpp"
#include "io/source.hpp"

namespace plypipe::inline io {

// Opens a file, or stdin for "-", and undoes zstd, gzip or bzip2 compression, recognised by content.
Input open_input(const std::string& path, const Log& log);

// The same for text, which also loses its byte order mark and is converted if it is UTF-16.
Input open_text(const std::string& path, const Log& log);

// How a tool reads its records, and what it does about bad ones.
struct InputOptions {
  std::vector<std::string> paths;  // "-" is stdin, and so is an empty list.
  unsigned threads = 1;
  bool strict = false;
  bool allow_truncated = false;
  std::string rejects_path;
};

}  // namespace plypipe::inline io
