#include "io/json.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace plypipe::inline io {

void append_json_string(std::string& out, std::string_view text) {
  const auto needs_escape = [](char c) {
    return c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ';
  };
  out += '"';
  for (;;) {
    const auto* special = std::find_if(text.begin(), text.end(), needs_escape);
    out.append(text.begin(), special);
    if (special == text.end()) break;
    switch (*special) {
      case '"': out += "\\\""; break;
      case '\\': out += "\\\\"; break;
      case '\n': out += "\\n"; break;
      case '\t': out += "\\t"; break;
      default: out += fmt::format("\\u{:04x}", int{*special});
    }
    text = {special + 1, text.end()};
  }
  out += '"';
}

std::string json_string(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
}

}  // namespace plypipe::inline io
