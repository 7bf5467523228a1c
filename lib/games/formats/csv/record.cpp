#include "games/formats/csv/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "games/builder.hpp"
#include "games/formats/json/record.hpp"
#include "games/formats/pgn/parser.hpp"
#include "games/values.hpp"
#include "io/csv.hpp"

namespace plypipe::inline games {
namespace {

using Role = CsvColumns::Role;

struct KnownColumn {
  std::string_view names;  // In lower case, with letters and digits only.
  Role role;
  std::string_view tag;
};

constexpr std::array<KnownColumn, 22> kKnownColumns{{
    {"moves movetext movessan movesuci san uci an pgn", Role::Moves},
    {"id gameid", Role::Tag, "GameId"},
    {"white whiteid whitename whiteusername whiteplayer", Role::Tag, "White"},
    {"black blackid blackname blackusername blackplayer", Role::Tag, "Black"},
    {"whiteelo whiterating", Role::Tag, "WhiteElo"},
    {"blackelo blackrating", Role::Tag, "BlackElo"},
    {"timecontrol", Role::Tag, "TimeControl"},
    {"termination", Role::Tag, "Termination"},
    {"eco openingeco openingcode", Role::Tag, "ECO"},
    {"opening openingname openingfullname", Role::Tag, "Opening"},
    {"fen initialfen", Role::Tag, "FEN"},
    {"variant rules", Role::Tag, "Variant"},
    {"utcdate", Role::Tag, "UTCDate"},
    {"result winner", Role::Result},
    {"victorystatus status", Role::Status},
    {"incrementcode timeincrement", Role::MinutesControl},
    {"date createdat", Role::Date},
    {"chess960", Role::Chess960},
    {"clocks", Role::Clocks},
    {"evals", Role::Evals},
    {"tags", Role::Tags},
    {"unnamed0 index turns", Role::Ignored},  // A data frame's index, and the number of plies.
}};

std::string_view cleaned(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  while (cell.starts_with(kNoBreakSpace)) cell.remove_prefix(kNoBreakSpace.size());
  while (cell.ends_with(kNoBreakSpace)) cell.remove_suffix(kNoBreakSpace.size());
  return means_missing(trim(cell)) ? std::string_view() : without_formula_guard(trim(cell));
}

// The Kaggle table gives "10+5" in minutes and seconds.
void read_minutes_control(std::string_view cell, GameBuilder& builder) {
  const std::size_t plus = std::min(cell.find('+'), cell.size());
  const auto minutes = parse_number<double>(trim(cell.substr(0, plus)));
  if (minutes && *minutes >= 0 && *minutes < 1e6)
    builder.set_tag("TimeControl", fmt::format("{:.0f}{}", *minutes * 60, cell.substr(plus)));
}

void read_date(std::string_view cell, GameBuilder& builder) {
  std::string number(cell);
  std::replace(number.begin(), number.end(), ',', '.');
  constexpr double kSmallestTimestamp = 1e8;  // Above any YYYYMMDD.
  const double timestamp = parse_number<double>(number).value_or(0);
  builder.set_tag("Date", timestamp >= kSmallestTimestamp ? date_of_timestamp(timestamp) : cell);
}

void read_result(std::string_view cell, GameBuilder& builder) {
  auto result = parse_winner(cell);
  if (!result) result = means_unknown(cell) || cell == "-" ? Result::Unknown : parse_result(cell);
  if (!result) return builder.fail(Fault::Malformed, excerpt(cell) + " is not a result or a winner");
  if (*result != Result::Unknown) builder.game().result = *result;
}

// A list with an entry a ply, as JSON or as Python prints it.
template <class T, class Parse>
void read_by_ply(std::string_view cell, std::string_view name, GameBuilder& builder,
                 std::vector<std::optional<T>>& out, const Parse& parse) {
  if (cell.empty()) return;
  out.clear();
  std::string words(cell);
  std::replace_if(
      words.begin(), words.end(),
      [](char c) { return std::string_view("[],\"'").find(c) != std::string_view::npos; }, ' ');
  for (const std::string_view word : split_words(words)) {
    out.push_back(parse(word));
    if (!out.back() && !means_missing(word))
      builder.fail(Fault::Malformed, fmt::format("the {} column holds {}", name, excerpt(word)));
  }
  if (!out.empty() && out.size() != builder.game().moves.size())
    builder.fail(Fault::Malformed, fmt::format("the {} column needs one entry a ply", name));
}

}  // namespace

CsvColumns::CsvColumns(const std::vector<std::string>& names) {
  std::size_t best_moves_name = std::string::npos;
  for (const std::string& name : names) {
    std::string key;
    for (const char c : name)
      if (is_letter(c) || is_digit(c)) key += to_lower(c);
    Column column{key.empty() ? Role::Ignored : Role::OtherTag, std::string(trim(plain_ascii(name)))};
    for (const KnownColumn& known : kKnownColumns) {
      const auto aliases = split_words(known.names);
      const std::size_t rank = std::find(aliases.begin(), aliases.end(), key) - aliases.begin();
      if (rank == aliases.size()) continue;
      column = {known.role, std::string(known.tag)};
      if (known.role == Role::Moves && rank < best_moves_name) {
        best_moves_name = rank;
        moves_ = columns_.size();
      }
    }
    columns_.push_back(column);
  }
}

std::size_t CsvColumns::known() const {
  return std::count_if(columns_.begin(), columns_.end(),
                       [](const Column& c) { return c.role > Role::OtherTag; });
}

std::string_view CsvColumns::cell(const std::vector<std::string>& cells, Role role) const {
  for (std::size_t i = 0; i < columns_.size(); ++i)
    if (columns_[i].role == role) return cleaned(cells[i]);
  return {};
}

void CsvColumns::read(const std::vector<std::string>& cells, GameSink& sink) const {
  GameBuilder& builder = sink.builder();
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const std::string_view value = cleaned(cells[i]);
    if (value.empty()) continue;
    switch (columns_[i].role) {
      case Role::OtherTag:
      case Role::Tag: builder.set_tag(columns_[i].tag, value); break;
      case Role::Result: read_result(value, builder); break;
      case Role::MinutesControl: read_minutes_control(value, builder); break;
      case Role::Date: read_date(value, builder); break;
      case Role::Tags:
        value.starts_with('{') ? read_json_tags(value, builder) : builder.set_tag("tags", value);
        break;
      case Role::Chess960:
        if (equal_ignoring_case(value, "true") || value == "1" || value == "1.0")
          builder.set_tag("Variant", "Chess960");
        break;
      default: break;
    }
  }
  // Such as a row of totals or units.
  if (cleaned(cells[moves_]).empty() && cell(cells, Role::Result).empty() &&
      cell(cells, Role::Status).empty())
    builder.fail(Fault::Malformed, "the row has neither moves nor a result");
  const Result stated = builder.game().result;
  apply_lichess_status(cell(cells, Role::Status), builder);
  // An empty cell, or a table without winners, is no evidence of a draw.
  if (cell(cells, Role::Result).empty() && !equal_ignoring_case(cell(cells, Role::Status), "draw"))
    builder.game().result = stated;

  if (!read_embedded_game(cleaned(cells[moves_]), sink)) return;
  read_by_ply(cell(cells, Role::Clocks), "clocks", builder, builder.game().clocks, parse_clock);
  read_by_ply(cell(cells, Role::Evals), "evals", builder, builder.game().evals, parse_centipawns_eval);
}

}  // namespace plypipe::inline games
