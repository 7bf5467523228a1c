#pragma once

#include <string>

#include "io/file.hpp"
#include "io/source.hpp"

namespace plypipe::inline io {

// An input as a file, for a format that is read from its end.
class Seekable {
 public:
  // `path` is where the input lies as it is. If that is empty, the input is copied to $TMPDIR.
  Seekable(Input& input, std::string path) : path_(std::move(path)) {
    if (!path_.empty()) return;
    for (std::string_view bytes; !(bytes = input.peek_available(0)).empty(); input.skip(bytes.size()))
      copy_.append(bytes);
    path_ = copy_.path();
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  NamelessFile copy_;
};

}  // namespace plypipe::inline io
