#include "census/table.hpp"

#include <algorithm>

#include "io/display.hpp"

namespace plypipe::census {
namespace {

constexpr std::string_view kHeader =
    "table\tgroup\titem\tcount\tshare\twins\tdraws\tlosses\tscore\texpected\tmean_plies\tmissed";

bool has_numbers(Table table) {
  return table == Table::Ratings || table == Table::Gaps || table == Table::Lengths || table == Table::Years;
}

StatRow read_row(const TsvReader& in, Table table) {
  const auto count = [&](std::string_view name) { return in.number<std::uint64_t>(in.column(name)); };
  const auto real = [&](std::string_view name) {
    return in.number_if_known<double>(in.column(name)).value_or(kUnknown);
  };
  if (has_numbers(table)) in.number<std::int16_t>(in.column("item"));
  return {.table = table,
          .group = std::string(in.text(in.column("group"))),
          .item = std::string(in.text(in.column("item"))),
          .count = count("count"),
          .share = real("share"),
          .wins = count("wins"),
          .draws = count("draws"),
          .losses = count("losses"),
          .expected = real("expected"),
          .mean_plies = real("mean_plies"),
          .missed = count("missed")};
}

}  // namespace

int StatRow::number() const { return parse_number<int>(item).value_or(0); }

StatRows GameStats::of(Table table, std::string_view group) const {
  StatRows found;
  for (const StatRow& row : rows)
    if (row.table == table && row.group == group) found.push_back(row);
  return found;
}

std::vector<std::string> GameStats::groups(Table table) const {
  std::vector<std::string> found;
  for (const StatRow& row : rows)
    if (row.table == table && row.group != "all" && (found.empty() || found.back() != row.group))
      found.push_back(row.group);
  return found;
}

StatRow GameStats::total(Total item) const {
  for (const StatRow& row : rows)
    if (row.table == Table::Totals && row.item == kTotalNames[item]) return row;
  return {};
}

std::string stats_tsv(const GameStats& stats, std::span<const Table> tables) {
  const bool of_player = !stats.player.empty();
  std::string out = std::string(kHeader) + (of_player ? "\trating\n" : "\n");
  for (const StatRow& row : stats.rows) {
    if (tables.empty() ? row.table == Table::TimeControls : std::ranges::count(tables, row.table) == 0)
      continue;
    TsvRow line(out);
    line.add(kTableNames[static_cast<std::size_t>(row.table)]).add(row.group).add(row.item);
    line.add(row.count).add(row.share, 6).add(row.wins).add(row.draws).add(row.losses);
    line.add(row.score(), 4).add(row.expected, 4).add(row.mean_plies, 2).add(row.missed);
    if (of_player) line.add(row.rating, 0);
    line.end();
  }
  return out;
}

GameStats read_stats(TsvReader& table) {
  GameStats stats;
  if (table.find("rating"))
    throw Error(table.name(), "holds one player's side of the games; run gamestats without --player");
  bool has_total = false;
  while (table.next()) {
    const auto which = find_name<Table>(kTableNames, table.text(table.column("table")));
    if (!which) continue;  // A later release may add tables.
    const StatRow& row = stats.rows.emplace_back(read_row(table, *which));
    if (row.table != Table::Totals || row.item != "games") continue;
    if (has_total) throw Error(table.where(), "a second set of tables begins; give each its own file");
    has_total = true;
  }
  if (!has_total) throw Error(table.name(), "the totals are missing; run gamestats without --table");
  return stats;
}

const StatRow& commonest(const StatRows& rows) {
  return *std::max_element(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.count < b.count; });
}

int quantile_bin(const StatRows& bins, double share) {
  double total = 0, passed = 0;
  for (const StatRow& bin : bins) total += bin.count;
  for (const StatRow& bin : bins) {
    passed += bin.count;
    if (passed >= share * total) return bin.number();
  }
  return bins.back().number();
}

std::string approximation_note(const StatRows& rows) {
  std::uint64_t missed = 0;
  for (const StatRow& row : rows) missed = std::max(missed, row.missed);
  if (missed == 0) return "";
  return "There were too many different names to keep in memory, so this list is approximate: a count may be "
         "too low by up to " +
         with_commas(missed) + ", and the results are those of the games counted.";
}

}  // namespace plypipe::census
