#include "formats/format.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/json/plain_record.hpp"
#include "formats/json/record.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline formats {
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
// Returns how many more arrays open than close.
int skip_to_record(std::string_view& text) {
  for (const char* start = text.data();;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n,[]}\x1A\x1E"), text.size()));
    const std::size_t size = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : archive_opening(text);
    if (size == 0)
      return static_cast<int>(std::count(start, text.data(), '[') - std::count(start, text.data(), ']'));
    text.remove_prefix(size);
  }
}

std::size_t line_size(std::string_view text) {
  const std::string_view line = text.substr(0, text.substr(0, 2 * kLargestGame).find('\n'));
  return std::min(line.find('\r'), line.size());
}

// Matches braces. A damaged record ends with its line, so that it takes no other with it. Zero if the text
// ends first.
std::size_t object_size(std::string_view text) {
  int depth = 0;
  bool in_string = false, on_first_line = true, keys_on_first_line = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_line_end(c)) {
      const std::string_view rest = text.substr(at + 1);
      if (in_string || (keys_on_first_line && (rest.starts_with('{') || rest.empty()))) return at;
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
  return 0;
}

// For an element of an array that is no object, or is damaged. It ends before the next text that begins as
// the array's first record does, or else with its line, less a bracket that closes the array.
std::size_t damaged_size(std::string_view text, std::string_view opening) {
  for (std::size_t at = 0; (at = text.find(opening, at + 1)) != std::string_view::npos;)
    if (const std::string_view before = trim(text.substr(0, at)); before.ends_with(','))
      return std::max<std::size_t>(std::min(before.size() - 1, line_size(before)), 1);
  const std::string_view line = text.substr(0, line_size(text));
  const std::size_t last = line.find_last_not_of(" \t}");
  return line[last] == ']' ? last : line.size();
}

class JsonFormat : public Format {
 public:
  JsonFormat(std::string_view start, FieldNames names) : names_(std::move(names)) {
    in_array_ = skip_to_record(start) > 0;
    start.remove_prefix(std::min(start.find('{'), start.size()));
    opening_ = start.empty() ? "{" : start.substr(0, start.find(':'));
  }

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

  CutEvidence parse(std::string_view text, TextEnd /*end*/, GameSink& sink) const override {
    CutEvidence evidence;
    bool one_a_line = !in_array_;  // While that holds, finding the line's end is all it takes.
    while (evidence.open_arrays += skip_to_record(text), !text.empty()) {
      if (const std::size_t size = names_.are_usual() ? read_plain_record(text.data(), sink) : 0) {
        sink.end_record(text.substr(0, size));
        text.remove_prefix(size);
        continue;
      }
      std::string_view record = one_a_line ? text.substr(0, line_size(text)) : std::string_view();
      one_a_line = one_a_line && record.size() <= kLargestGame && read_json_record(record, names_, sink);
      if (!one_a_line) {
        record = text.substr(0, record_size(text));
        const bool valid = read_json_record(record, names_, sink);
        if (!valid && record.size() == text.size() && text.starts_with('{') && object_size(text) == 0)
          evidence.last = CutEvidence::Last::Unfinished;
        // The opening bracket of an array within the array was counted.
        if (in_array_ && !text.starts_with('{'))
          evidence.open_arrays +=
              static_cast<int>(std::ranges::count(record, '[') - std::ranges::count(record, ']'));
      }
      sink.end_record(record);
      text.remove_prefix(record.size());
    }
    return evidence;
  }

  std::size_t first_sure_boundary(std::string_view text) const override {
    for (std::size_t at = 0; !in_array_ && (at = text.find("\n{", at)) != std::string_view::npos;)
      if (trim(text.substr(0, ++at)).ends_with('}')) return at;
    return std::string_view::npos;
  }

 private:
  std::size_t record_size(std::string_view text) const {
    if (!text.starts_with('{')) return in_array_ ? damaged_size(text, opening_) : line_size(text);

    const auto whole_size = [](std::string_view start) {
      const std::size_t size = object_size(start);
      return size == 0 ? start.size() : size;
    };
    if (!in_array_) return whole_size(text);
    // A lost quote or brace must not take the rest of an array that is on one line.
    std::size_t size = whole_size(text);
    if (size < text.size() && text[size - 1] == ']') --size;  // It closes the array.
    const std::string_view record = text.substr(0, size);
    return record.find(opening_, 1) == std::string_view::npos || is_valid_json(record)
               ? size
               : std::min(size, damaged_size(text, opening_));
  }

  FieldNames names_;
  bool in_array_;
  std::string opening_;  // Of the first record, as in {"id".
};

}  // namespace

std::unique_ptr<Format> json_format(std::string_view start, const FieldNames& names) {
  return std::make_unique<JsonFormat>(start, names);
}

}  // namespace plypipe::inline formats
