#include "io/csv.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace plypipe::inline io {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

constexpr std::array<std::string_view, 12> kSpellingsOfMissing{"",     "NA",   "NaN",  "nan",  "N/A", "#N/A",
                                                               "<NA>", "NULL", "null", "None", "NaT", "\\N"};

// The first quote after `open` that is not doubled.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t at = text.find('"', open + 1);
  while (at != kNone && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at;
}

std::string undoubled(std::string_view text) {
  std::string cell;
  for (std::size_t quote = 0; (quote = text.find('"')) != kNone; text.remove_prefix(quote + 2))
    cell += text.substr(0, quote + 1);
  return cell += text;
}

bool needs_guard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  return (text.size() > 1 && std::string_view("=+-@").find(text.front()) != kNone) ||
         (!text.empty() && means_missing(text));
}

}  // namespace

CsvRow split_csv_row(std::string_view text, char separator, std::vector<std::string>* cells) {
  const auto ends_cell = [separator](char c) { return c == separator || c == '\n' || c == '\r'; };
  const auto skip_spaces = [text](std::size_t at) {
    return std::min(text.find_first_not_of(' ', at), text.size());
  };
  if (cells != nullptr) cells->clear();
  CsvRow row;
  for (std::size_t begin = 0;;) {
    std::size_t end = kNone;
    if (const std::size_t open = skip_spaces(begin); text.substr(open).starts_with('"')) {
      const std::size_t close = closing_quote(text, open);
      row.open_quote = row.open_quote || close == kNone;
      const std::size_t after = close == kNone ? kNone : skip_spaces(close + 1);
      if (after == text.size() || (after != kNone && ends_cell(text[after]))) {
        end = after;
        if (cells != nullptr) cells->push_back(undoubled(text.substr(open + 1, close - open - 1)));
      }
    }
    if (end == kNone) {
      end = std::find_if(text.begin() + begin, text.end(), ends_cell) - text.begin();
      if (cells != nullptr) cells->emplace_back(text.substr(begin, end - begin));
    }
    begin = end + 1;
    if (end < text.size() && text[end] == separator) continue;
    row.terminated = end < text.size();
    row.size = std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
    return row;
  }
}

void append_csv_text(std::string& out, std::string_view text) {
  const bool quoted = std::any_of(text.begin(), text.end(),
                                  [](char c) { return c == ',' || c == '"' || c == '\n' || c == '\r'; });
  if (quoted) out += '"';
  if (needs_guard(text)) out += '\'';
  for (std::size_t quote = 0; (quote = text.find('"')) != kNone; text.remove_prefix(quote + 1))
    (out += text.substr(0, quote + 1)) += '"';
  out += text;
  if (quoted) out += '"';
}

std::string_view without_formula_guard(std::string_view cell) {
  return cell.starts_with('\'') && needs_guard(cell) ? cell.substr(1) : cell;
}

std::string pattern_of_guarded_text() {
  return R"((?s)^'*([-=+@].|\Q)" + join(std::span(kSpellingsOfMissing).subspan(1), R"(\E$|\Q)") + R"(\E$))";
}

bool means_missing(std::string_view cell) { return cell.size() <= 4 && find_name(kSpellingsOfMissing, cell); }

}  // namespace plypipe::inline io
