#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "io/source.hpp"

// Tables are tab-separated text under a header line. An empty field is an unknown value. A field that holds a
// quote, tab, line end or backslash is quoted as in RFC 4180. Tables of releases 1 and 2 quote nothing, and
// have
// \t, \n, \r and \\ instead, which are still read outside quotes.

namespace plypipe::inline io {

// Appends one row, or the header, to a text: TsvRow(out).add(id).add(ply).add(share, 4).end();
class TsvRow {
 public:
  explicit TsvRow(std::string& out) : out_(out) {}

  TsvRow& add(std::string_view text);
  TsvRow& add(double number, int decimals);  // NaN is unknown.

  template <std::integral T>
  TsvRow& add(T number) {
    return add(std::to_string(number));
  }

  // Takes the decimals too, for a floating type.
  template <class T, class... Decimals>
  TsvRow& add(const std::optional<T>& value, Decimals... decimals) {
    return value ? add(*value, decimals...) : add("");
  }

  void end() { out_ += '\n'; }

 private:
  std::string& out_;
  bool first_ = true;
};

// Reads a table row by row. Blank lines and repeats of the header are passed over, so that tables can
// be joined with `cat`. Every failure is an Error that names the line.
class TsvReader {
 public:
  enum class Column : std::size_t {};

  explicit TsvReader(Input input);  // Reads the header. Empty input has no columns and no rows.

  const std::vector<std::string>& header() const { return header_; }
  std::optional<Column> find(std::string_view name) const;
  Column column(std::string_view name) const;  // Throws if there is none.

  bool next();  // Moves to the next row, if there is one.

  // Valid until the next row.
  std::string_view text(Column column) const { return fields_[static_cast<std::size_t>(column)]; }

  // Throws unless the field is a finite number that fits the type.
  template <class T>
  T number(Column column) const {
    const auto value = parse_number<T>(text(column));
    if (!value || !std::isfinite(static_cast<double>(*value)))
      throw_bad_field(column, std::integral<T> ? "a whole number in range" : "a number");
    return *value;
  }

  template <class T>
  std::optional<T> number_if_known(Column column) const {
    if (text(column).empty()) return std::nullopt;
    return number<T>(column);
  }

  // Throws "FILE:LINE: NAME is 'text', not WANTED".
  [[noreturn]] void throw_bad_field(Column column, std::string_view wanted) const;

  std::size_t line() const { return lines_.line_number(); }
  std::string where() const { return lines_.where(); }
  const std::string& name() const { return lines_.input().name(); }

 private:
  bool read_fields();
  bool read_quoted_fields();

  LineReader lines_;
  std::vector<std::string> header_;
  std::vector<std::string> fields_;
};

// A table with spaces for its tabs, in columns, for people to read.
std::string aligned(std::string_view table);

}  // namespace plypipe::inline io
