#pragma once

#include <string>
#include <string_view>

namespace plypipe::inline io {

// Appends UTF-8 text as a JSON string, quotes included.
void append_json_string(std::string& out, std::string_view text);
std::string json_string(std::string_view text);

}  // namespace plypipe::inline io
