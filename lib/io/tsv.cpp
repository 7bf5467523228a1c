#include "io/tsv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/display.hpp"

namespace plypipe::inline io {
namespace {

constexpr std::string_view kEscaped = "\t\n\r\\";
constexpr std::string_view kEscapeLetters = "tnr\\";

// A backslash before any other character stands for itself, as in tables that other programs wrote.
void unescape(std::string_view text, std::string& field) {
  field.clear();
  for (std::size_t slash = 0; (slash = text.find('\\')) != std::string_view::npos;) {
    const std::size_t letter =
        slash + 1 < text.size() ? kEscapeLetters.find(text[slash + 1]) : std::string_view::npos;
    const bool known = letter != std::string_view::npos;
    field.append(text.substr(0, slash)).push_back(known ? kEscaped[letter] : '\\');
    text.remove_prefix(slash + (known ? 2 : 1));
  }
  field.append(text);
}

// Splits the first row of the text. Returns its size without the line end, or npos if a quote breaks the
// rules or is still open.
std::size_t split_quoted_row(std::string_view text, std::vector<std::string>& fields) {
  constexpr std::string_view kFieldEnds = "\t\n\r";
  fields.clear();
  for (std::size_t at = 0;; ++at) {
    std::string& field = fields.emplace_back();
    if (!text.substr(at).starts_with('"')) {
      const std::size_t end = std::min(text.find_first_of(kFieldEnds, at), text.size());
      unescape(text.substr(at, end - at), field);
      at = end;
    }
    for (bool doubled = false; text.substr(at).starts_with('"'); doubled = true) {
      const std::size_t close = text.find('"', at + 1);
      if (close == std::string_view::npos) return close;
      field.append(doubled ? "\"" : "").append(text.substr(at + 1, close - at - 1));
      at = close + 1;
    }
    if (at == text.size() || text[at] == '\n' || text[at] == '\r') return at;
    if (text[at] != '\t') return std::string_view::npos;
  }
}

}  // namespace

TsvRow& TsvRow::add(std::string_view text) {
  if (!std::exchange(first_, false)) out_ += '\t';
  const auto needs_quotes = [](char c) {
    return c == '"' || c == '\\' || c == '\t' || c == '\n' || c == '\r';
  };
  if (std::ranges::none_of(text, needs_quotes)) {
    out_ += text;
    return *this;
  }
  out_ += '"';
  for (const char c : text) out_.append(c == '"' ? 2 : 1, c);
  out_ += '"';
  return *this;
}

TsvRow& TsvRow::add(double number, int decimals) {
  if (std::isnan(number)) return add("");
  const std::string text = fmt::format("{:.{}f}", number, decimals);
  const bool minus_zero = text[0] == '-' && text.find_first_not_of("-0.") == std::string::npos;
  return add(std::string_view(text).substr(minus_zero ? 1 : 0));
}

TsvReader::TsvReader(Input input) : lines_(std::move(input)) {
  if (read_fields()) header_ = fields_;
}

std::optional<TsvReader::Column> TsvReader::find(std::string_view name) const {
  const auto found = std::find(header_.begin(), header_.end(), name);
  if (found == header_.end()) return std::nullopt;
  return static_cast<Column>(found - header_.begin());
}

TsvReader::Column TsvReader::column(std::string_view name) const {
  if (const auto found = find(name)) return *found;
  throw Error(this->name(), "the header has no column " + excerpt(name));
}

bool TsvReader::next() {
  while (read_fields()) {
    if (fields_.size() != header_.size())
      throw Error(where(),
                  fmt::format("the header has {} fields, and this row {}", header_.size(), fields_.size()));
    if (fields_ != header_) return true;
  }
  return false;
}

void TsvReader::throw_bad_field(Column column, std::string_view wanted) const {
  throw Error(where(), fmt::format("{} is {}, not {}", header_[static_cast<std::size_t>(column)],
                                   excerpt(text(column)), wanted));
}

// False, with nothing used up, if the next row has no quotes or is one of an old table, whose quotes are
// text.
bool TsvReader::read_quoted_fields() {
  constexpr std::size_t kLongestQuotedRow = std::size_t{1} << 20;
  Input& input = lines_.rest();
  for (std::size_t seen = 0; seen < kLongestQuotedRow;) {
    const std::string_view text = input.peek_available(seen);
    const bool is_all = std::exchange(seen, text.size()) == text.size();
    const auto* first = std::ranges::find_if(text, [](char c) { return c == '"' || c == '\n' || c == '\r'; });
    if (first == text.end() ? is_all : *first != '"') return false;
    const std::size_t size = split_quoted_row(text, fields_);
    if (size >= text.size() && !is_all) continue;
    if (size > text.size() || (!header_.empty() && fields_.size() != header_.size())) return false;
    std::size_t lines = 1;
    for (std::size_t at = 0; at < size; ++at)
      lines += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n') ? 1 : 0;
    while (lines-- > 0) lines_.next();
    return true;
  }
  return false;
}

bool TsvReader::read_fields() {
  std::optional<std::string_view> line;
  do {
    if (read_quoted_fields()) return true;
    line = lines_.next();
  } while (line && line->empty());
  if (!line) return false;
  fields_.resize(std::count(line->begin(), line->end(), '\t') + 1);
  for (std::string& field : fields_) {
    const std::string_view text = line->substr(0, line->find('\t'));
    unescape(text, field);
    line->remove_prefix(std::min(text.size() + 1, line->size()));
  }
  return true;
}

std::string aligned(std::string_view table) {
  std::vector<std::vector<std::string>> rows;
  std::vector<std::size_t> widths;
  for (table = trim(table); !table.empty();) {
    std::vector<std::string>& fields = rows.emplace_back();
    table.remove_prefix(std::min(split_quoted_row(table, fields), table.size() - 1) + 1);
    widths.resize(std::max(widths.size(), fields.size()));
    for (std::size_t i = 0; i < fields.size(); ++i) {
      fields[i] = printable(fields[i]);
      widths[i] = std::max(widths[i], fields[i].size());
    }
  }
  std::string out;
  for (const auto& fields : rows) {
    for (std::size_t i = 0; i + 1 < fields.size(); ++i) out += fmt::format("{:{}}  ", fields[i], widths[i]);
    out.append(fields.back()).push_back('\n');
  }
  return out;
}

}  // namespace plypipe::inline io
