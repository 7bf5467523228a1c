#include "formats/json/reshape.hpp"

#include <simdjson.h>

#include <algorithm>
#include <map>
#include <vector>

#include "base/text.hpp"
#include "formats/json/record.hpp"
#include "io/json.hpp"

namespace plypipe::inline formats {
namespace {

namespace dom = simdjson::dom;

class Reshaper {
 public:
  explicit Reshaper(const FieldNames& names) : names_(names) {}

  std::string lines_of(dom::object top) {
    if (add_columns(top) || is_record(top) || add_split(top)) return std::move(lines_);
    const bool by_index =
        std::ranges::all_of(values_of(top), [this](dom::element value) { return is_record(value); });
    by_index&& top.size() > 1 ? add_all(values_of(top)) : add_lists(top, 3);
    return std::move(lines_);
  }

 private:
  static std::vector<dom::element> values_of(dom::object members) {
    std::vector<dom::element> values;
    for (const auto member : members) values.push_back(member.value);
    return values;
  }

  bool is_play(std::string_view key) const {
    const Column column = names_.meaning_of(key).column;
    return column == Column::Moves || column == Column::Fen || column == Column::Start;
  }

  bool is_record(dom::element value) const { return value.is_object() && is_record(dom::object(value)); }
  bool is_record(dom::object members) const {
    for (const auto [key, value] : members)
      if (key == "puzzle" ||
          (is_play(key) && (value.is_string() || (value.is_array() && !value.at(0).is_object()))))
        return true;
    return false;
  }

  static void add_member(std::string& record, std::string_view key, dom::element value) {
    append_json_string(record += record.empty() ? '{' : ',', key);
    (record += ':') += simdjson::minify(value);
  }

  template <class Values>
  void add_all(const Values& records) {
    for (const dom::element record : records) (lines_ += simdjson::minify(record)) += '\n';
  }

  void add_lists(dom::object members, int depth) {
    for (const auto [key, value] : members) {
      if (value.is_object() && depth > 0) add_lists(dom::object(value), depth - 1);
      if (dom::element first; value.at(0).get(first) == simdjson::SUCCESS && is_record(first))
        add_all(dom::array(value));
    }
  }

  // Each member is a column: a list, or as pandas has it by default, an object whose keys are the index.
  bool add_columns(dom::object columns) {
    bool has_games = false;
    for (const auto [key, column] : columns) {
      if (!column.is_object() && !column.is_array()) return false;
      if (!is_play(key) || key == "game") continue;
      // One game may have a list of single moves.
      const auto is_game = [](dom::element cell) {
        return cell.is_array() ||
               (cell.is_string() && cell.get_string().value_unsafe().find(' ') != std::string_view::npos);
      };
      if (column.is_object()) has_games = true;
      if (column.is_array() && columns.size() > 1)
        for (const dom::element cell : dom::array(column)) has_games = has_games || is_game(cell);
    }
    if (!has_games) return false;
    std::vector<std::string> records;
    std::map<std::string_view, std::size_t> places;
    for (const auto [key, column] : columns) {
      const auto add = [&, name = key](std::size_t place, dom::element cell) {
        records.resize(std::max(records.size(), place + 1));
        add_member(records[place], name, cell);
      };
      if (std::size_t place = 0; column.is_array()) {
        for (const dom::element cell : dom::array(column)) add(place++, cell);
      } else {
        for (const auto [index, cell] : dom::object(column))
          add(places.try_emplace(index, places.size()).first->second, cell);
      }
    }
    for (const std::string& record : records) (lines_ += record) += "}\n";
    return true;
  }

  // pandas's orient="split".
  bool add_split(dom::object table) {
    dom::array columns, rows;
    if (table["columns"].get(columns) != simdjson::SUCCESS || table["data"].get(rows) != simdjson::SUCCESS)
      return false;
    for (const dom::element row : rows) {
      std::string record;
      if (dom::array cells; row.get(cells) == simdjson::SUCCESS && cells.size() == columns.size())
        for (auto name = columns.begin(); const dom::element cell : cells) {
          add_member(record, (*name).is_string() ? (*name).get_string().value_unsafe() : "", cell);
          ++name;
        }
      (lines_ += record.empty() ? simdjson::minify(row) : record + '}') += '\n';
    }
    return true;
  }

  const FieldNames& names_;
  std::string lines_;
};

}  // namespace

std::optional<std::string> records_within(std::string_view object, const FieldNames& names) {
  dom::parser parser;
  dom::object top;
  if (parser.parse(object.data(), object.size()).get(top) != simdjson::SUCCESS &&
      parser.parse(mended_json(object)).get(top) != simdjson::SUCCESS)
    return std::nullopt;
  std::string lines = Reshaper(names).lines_of(top);
  return lines.empty() ? std::nullopt : std::optional(std::move(lines));
}

}  // namespace plypipe::inline formats
