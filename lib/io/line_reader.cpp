#include "io/line_reader.hpp"

#include <algorithm>

namespace plypipe {

std::optional<std::string_view> LineReader::next() {
  if (after_cr_ && input_.peek(1) == "\n") input_.skip(1);
  after_cr_ = false;
  if (input_.peek(1).empty()) return std::nullopt;
  ++number_;
  for (std::size_t searched = 0; searched <= kLongestLine;) {
    const std::string_view text = input_.peek_available(searched);
    const auto* end =
        std::find_if(text.begin() + searched, text.end(), [](char c) { return c == '\n' || c == '\r'; });
    if (end != text.end()) {
      after_cr_ = *end == '\r';
      input_.skip(end - text.begin() + 1);
      return std::string_view(text.begin(), end);
    }
    if (text.size() == searched) {
      input_.skip(searched);
      input_.throw_if_failed();  // Half a line from a cut-off stream must not pass for a whole one.
      return text;
    }
    searched = text.size();
  }
  throw Error(where(), "the line is longer than 16 MiB");
}

std::string LineReader::where() const { return input_.name() + ':' + std::to_string(number_); }

}  // namespace plypipe
