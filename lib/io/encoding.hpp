#pragma once

#include <string>
#include <string_view>

#include "io/source.hpp"

namespace plypipe::inline io {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Character {
  char32_t code;
  std::size_t size;  // In bytes.
};

// The first character of a text that is not empty. A byte that does not begin valid UTF-8 is read
// as Windows-1252, which also covers Latin-1, the encoding that the PGN standard names.
Character first_character(std::string_view text);

void append_character(std::string& out, char32_t code);

// Appends text as valid UTF-8, by the rule of first_character.
void append_utf8(std::string& out, std::string_view text);

// Lower case for comparing names, in any script.
std::string fold_case(std::string_view text);

// Drops a byte order mark, and converts UTF-16 to UTF-8.
Input as_text(Input input);

}  // namespace plypipe::inline io
