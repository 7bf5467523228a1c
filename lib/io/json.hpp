#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace plypipe::inline io {

// Appends UTF-8 text as a JSON string, quotes included.
void append_json_string(std::string& out, std::string_view text);
std::string json_string(std::string_view text);

inline bool needs_no_escape(std::string_view text) {
  return no_word_has(text, [](Bytes8 bytes) {
    return bytes_equal(bytes, '"') | bytes_equal(bytes, '\\') | bytes_below(bytes, ' ');
  });
}

}  // namespace plypipe::inline io
