#include "games/formats/format.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "games/formats/json/record.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline games {
namespace {

// The size of `{"games":[` with any spacing, if the text starts so.
std::size_t archive_opening(std::string_view text) {
  std::size_t at = 0;
  for (const std::string_view part : {"{", "\"games\"", ":", "["}) {
    while (at < text.size() && is_space(text[at])) ++at;
    if (!text.substr(at).starts_with(part)) return 0;
    at += part.size();
  }
  return at;
}

// Skips what stands between records. Since that takes in the brackets of an array or an archive,
// those are read a game at a time, however large they are.
void skip_to_record(std::string_view& text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n,[]}\x1A\x1E"), text.size()));
    const std::size_t size = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : archive_opening(text);
    if (size == 0) return;
    text.remove_prefix(size);
  }
}

std::size_t line_size(std::string_view text) {
  const std::string_view line = text.substr(0, text.substr(0, 2 * kLargestGame).find('\n'));
  return std::min(line.find('\r'), line.size());
}

// Matches braces. A damaged record ends with its line, so that it takes no other with it.
std::size_t record_size(std::string_view text) {
  if (!text.starts_with('{')) return line_size(text);
  int depth = 0;
  bool in_string = false, on_first_line = true, keys_on_first_line = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_line_end(c)) {
      if (in_string || (keys_on_first_line && text.substr(at + 1).starts_with('{'))) return at;
      on_first_line = false;
    } else if (c == '"') {
      in_string = !in_string;
      keys_on_first_line = keys_on_first_line || on_first_line;
    } else if (in_string) {
      if (c == '\\' && at + 1 < text.size() && !is_line_end(text[at + 1])) ++at;
    } else if (c == '{') {
      ++depth;
    } else if (c == '}' && --depth == 0) {
      return at + 1;
    }
  }
  return text.size();
}

class JsonFormat : public Format {
 public:
  std::size_t last_boundary(std::string_view text) const override {
    // Valid JSON never has "}", a line end and "{" inside one value.
    if (const std::size_t at = text.rfind("\n{");
        at != std::string_view::npos && trim(text.substr(0, at)).ends_with('}'))
      return at + 1;
    std::size_t boundary = 0;
    std::string_view rest = text;
    for (skip_to_record(rest); !rest.empty(); skip_to_record(rest)) {
      boundary = text.size() - rest.size();
      rest.remove_prefix(record_size(rest));
    }
    return boundary;
  }

  void parse(std::string_view text, TextEnd /*end*/, GameSink& sink) const override {
    bool one_a_line = true;  // While that holds, finding the line's end is all it takes.
    for (skip_to_record(text); !text.empty(); skip_to_record(text)) {
      std::string_view record = one_a_line ? text.substr(0, line_size(text)) : std::string_view();
      one_a_line = one_a_line && record.size() <= kLargestGame && read_json_record(record, sink);
      if (!one_a_line) {
        record = text.substr(0, record_size(text));
        read_json_record(record, sink);
      }
      sink.end_record(record);
      text.remove_prefix(record.size());
    }
  }
};

}  // namespace

std::unique_ptr<Format> json_format() { return std::make_unique<JsonFormat>(); }

}  // namespace plypipe::inline games
