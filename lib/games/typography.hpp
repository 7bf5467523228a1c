#pragma once

#include <string>
#include <string_view>

namespace plypipe {

// What books, web pages and word processors make of chess notation, and the way back.

bool is_wide_space(char32_t code);  // No-break and other spaces beyond ASCII, and the byte order mark.

// Figurines become letters, dashes "-", "½" "1/2", "…" "...", and signs such as "±" and "∞" "!".
// Other characters stay, as UTF-8.
std::string plain_ascii(std::string_view text);

}  // namespace plypipe
