#pragma once

#include <string>
#include <string_view>

#include "games/builder.hpp"

namespace plypipe::inline games {

struct PgnTag {
  TagKey key{};
  std::string_view name, value;
  const char* end = nullptr;
  bool whole = true;
};

// Reads the tag whose bracket is at `at`, in padded text. Forgives bare quotes and backslashes in the
// value, and missing or curly quotes around it. A value that had escapes lives in `storage`.
PgnTag read_tag(const char* at, const char* text_end, std::string& storage);

}  // namespace plypipe::inline games
