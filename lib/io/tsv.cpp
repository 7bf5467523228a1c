#include "io/tsv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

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

}  // namespace

TsvRow& TsvRow::add(std::string_view text) {
  if (!std::exchange(first_, false)) out_ += '\t';
  for (const char c : text) {
    const std::size_t escape = c < ' ' || c == '\\' ? kEscaped.find(c) : std::string_view::npos;
    if (escape != std::string_view::npos) out_ += '\\';
    out_ += escape == std::string_view::npos ? c : kEscapeLetters[escape];
  }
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

bool TsvReader::read_fields() {
  auto line = lines_.next();
  while (line && line->empty()) line = lines_.next();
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
  std::vector<std::vector<std::string_view>> rows;
  std::vector<std::size_t> widths;
  for (const std::string_view line : split(trim(table), '\n')) {
    const auto& fields = rows.emplace_back(split(line, '\t'));
    widths.resize(std::max(widths.size(), fields.size()));
    for (std::size_t i = 0; i < fields.size(); ++i) widths[i] = std::max(widths[i], fields[i].size());
  }
  std::string out;
  for (const auto& fields : rows) {
    for (std::size_t i = 0; i + 1 < fields.size(); ++i) out += fmt::format("{:{}}  ", fields[i], widths[i]);
    out.append(fields.back()).push_back('\n');
  }
  return out;
}

}  // namespace plypipe::inline io
