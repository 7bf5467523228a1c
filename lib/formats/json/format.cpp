#include <algorithm>

#include "base/text.hpp"
#include "formats/json/plain_record.hpp"
#include "formats/json/record.hpp"
#include "formats/json/reshape.hpp"
#include "formats/row_format.hpp"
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

std::size_t line_size(std::string_view text) {
  const std::string_view line = text.substr(0, text.substr(0, 2 * kLargestGame).find('\n'));
  return std::min(line.find('\r'), line.size());
}

// Matches braces. A damaged record ends with its line, so that it takes no other with it. Zero if the text
// ends first.
std::size_t object_size(std::string_view text, int depth = 0) {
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

// Skips what stands between records. Since that takes in the brackets of an array or an archive, and the
// members after an archive's games, those are read a game at a time, however large they are. Returns how many
// more arrays open than close.
int skip_to_record(std::string_view& text) {
  for (int opened = 0;;) {
    const std::string_view gap = text.substr(0, text.find_first_not_of(" \t\r\n,[]}\x1A\x1E"));
    text.remove_prefix(gap.size());
    const int closed = static_cast<int>(std::ranges::count(gap, ']'));
    opened += static_cast<int>(std::ranges::count(gap, '[')) - closed;
    if (text.starts_with(kByteOrderMark)) {
      text.remove_prefix(kByteOrderMark.size());
    } else if (const std::size_t size = archive_opening(text)) {
      text.remove_prefix(size);
      ++opened;
    } else if (closed > 0 && text.starts_with('"')) {
      const std::size_t rest = object_size(text, 1);
      text.remove_prefix(rest > 0 ? rest : text.size());
    } else {
      return opened;
    }
  }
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

// A table by column, or records among other members, is loaded whole and becomes JSON Lines. False if the
// input starts in any other way.
bool reshape(Input& input, const FieldNames& names) {
  constexpr std::size_t kLargest = std::size_t{256} << 20;
  const auto within_limit = [&input](std::string_view text) {
    if (text.size() <= kLargest) return text;
    throw Error(input.name(), "is a JSON object over the limit of 256 MiB; save it with one record a line");
  };
  std::string_view first;
  for (std::size_t seen = 0; first.empty();) {
    const std::string_view start = input.peek_available(seen), text = trim(start);
    if (!text.starts_with('{') || archive_opening(text) > 0) return false;
    first = text.substr(0, object_size(text));
    if (first.empty() && within_limit(start).size() <= seen) return false;
    seen = start.size() < kLargestGame ? start.size() : std::min(2 * start.size(), kLargest);
  }
  std::optional<std::string> lines = records_within(first, names);
  if (!lines) return false;
  const std::size_t done = first.end() - input.peek_available(0).begin();
  std::string_view rest = within_limit(input.peek(kLargest + 1)).substr(done);
  input.throw_if_failed();
  while (!(rest = trim(rest)).empty()) {
    const std::string_view next = object_size(rest) > 0 ? rest.substr(0, object_size(rest)) : rest;
    *lines += records_within(next, names).value_or(std::string(next) + '\n');
    rest.remove_prefix(next.size());
  }
  input = Input(text_source(*std::move(lines), input.name()));
  return true;
}

class JsonFormat : public RowFormat {
 public:
  JsonFormat(Input& input, const FieldNames& field_names)
      : RowFormat(field_names, true), is_reshaped_(reshape(input, names)) {
    std::string_view start = input.peek_available(0).substr(0, kLargestGame);
    in_array_ = skip_to_record(start) > 0;
    start.remove_prefix(std::min(start.find('{'), start.size()));
    opening_ = start.empty() ? "{" : start.substr(0, start.find(':'));
    survey(input, false);
  }

  std::size_t last_boundary(std::string_view text) const override {
    std::size_t boundary = start_of_last_row(text);
    // A whole record on a whole line is not held back, since its writer may be waiting for an answer.
    if (const std::string_view last = trim(text.substr(boundary));
        text.ends_with('\n') && last.starts_with('{') && object_size(last) == last.size())
      boundary = text.size();
    return has_runs() ? start_of_last_run(text.substr(0, boundary)) : boundary;
  }

  CutEvidence parse(std::string_view text, TextEnd /*end*/, GameSink& sink) const override {
    CutEvidence evidence;
    RowReader rows(names, true, has_runs(), sink);
    const bool may_be_plain = names.are_usual() && !has_runs();
    bool one_a_line = !in_array_;  // While that holds, finding the line's end is all it takes.
    while (evidence.open_arrays += skip_to_record(text), !text.empty()) {
      if (const std::size_t size = may_be_plain ? read_plain_record(text.data(), sink) : 0) {
        sink.end_record(text.substr(0, size));
        text.remove_prefix(size);
        continue;
      }
      std::string_view record = one_a_line ? text.substr(0, line_size(text)) : std::string_view();
      auto cells = one_a_line && record.size() <= kLargestGame ? cells_of(record) : std::nullopt;
      one_a_line = cells.has_value();
      if (!one_a_line) {
        record = text.substr(0, record_size(text));
        cells = cells_of(record);
        if (!cells && record.size() == text.size() && text.starts_with('{') && object_size(text) == 0)
          evidence.last = CutEvidence::Last::Unfinished;
        // The opening bracket of an array within the array was counted.
        if (in_array_ && !text.starts_with('{'))
          evidence.open_arrays +=
              static_cast<int>(std::ranges::count(record, '[') - std::ranges::count(record, ']'));
      }
      if (cells) {
        rows.read(*std::move(cells), record);
      } else {
        rows.reject(
            Fault::Malformed,
            is_valid_json(record) ? "not a JSON object" : "not valid JSON, or cut off: " + excerpt(record),
            record);
      }
      text.remove_prefix(record.size());
    }
    rows.flush();
    return evidence;
  }

  std::size_t first_sure_boundary(std::string_view text) const override {
    if (in_array_ || is_reshaped_ || has_runs()) return std::string_view::npos;
    for (std::size_t at = 0; (at = text.find("\n{", at)) != std::string_view::npos;)
      if (trim(text.substr(0, ++at)).ends_with('}')) return at;
    return std::string_view::npos;
  }

 private:
  std::string_view take_row(std::string_view& text) const override {
    skip_to_record(text);
    const std::string_view record = text.substr(0, text.empty() ? 0 : record_size(text));
    text.remove_prefix(record.size());
    return record;
  }

  std::optional<std::vector<Cell>> cells_of(std::string_view row) const override {
    return cells_of_record(row, names);
  }

  std::size_t start_of_last_row(std::string_view text) const {
    // Valid JSON never has "}", a line end and "{" inside one value.
    if (const std::size_t at = text.rfind("\n{");
        at != std::string_view::npos && trim(text.substr(0, at)).ends_with('}'))
      return at + 1;
    std::size_t boundary = 0;
    for (std::string_view rest = text, row; !(row = take_row(rest)).empty();)
      boundary = row.data() - text.data();
    return boundary;
  }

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

  bool is_reshaped_, in_array_;
  std::string opening_;  // Of the first record, as in {"id".
};

}  // namespace

std::unique_ptr<Format> json_format(Input& input, const FieldNames& names) {
  return std::make_unique<JsonFormat>(input, names);
}

}  // namespace plypipe::inline formats
