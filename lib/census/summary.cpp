#include "census/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "io/display.hpp"

namespace plypipe::census {
namespace {

constexpr std::size_t kLabelColumns = 24, kBarColumns = 24, kMostNames = 5;

using Remark = std::function<std::string(const StatRow&)>;

std::string no_remark(const StatRow&) { return ""; }
std::string white_score(const StatRow& row) { return "White " + percent(row.score()); }
std::string own_score(const StatRow& row) { return "scores " + percent(row.score()); }
std::string mean_length(const StatRow& row) { return fmt::format("{:.0f} plies", row.mean_plies); }

std::string histogram(std::string_view title, const StatRows& rows, const Remark& remark = no_remark) {
  if (rows.empty()) return fmt::format("\n{}: none known\n", title);
  std::string out = fmt::format("\n{}\n", title);
  const double longest = commonest(rows).count;
  for (const StatRow& row : rows) {
    std::string label = printable(row.item, kLabelColumns);
    label.append(kLabelColumns - columns_of(label), ' ');
    const std::string bar(std::lround(kBarColumns * row.count / longest), '#');
    const std::string line =
        fmt::format("{} {:>6} {:{}} {}", label, percent(row.share), bar, kBarColumns, remark(row));
    out += fmt::format("  {}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
  if (rows.front().missed > 0)
    out += fmt::format("  (approximate: a count may be too low by up to {})\n",
                       with_commas(rows.front().missed));
  return out;
}

// Joins bins into the narrowest of `widths` that gives at most `most` rows.
StatRows joined(const StatRows& bins, std::initializer_list<int> widths, std::size_t most) {
  StatRows rows;
  for (const int width : widths) {
    rows.clear();
    for (const StatRow& bin : bins) {
      const int low = bin.number() / width * width;
      const std::string label = width == 1 ? bin.item : fmt::format("{}-{}", low, low + width - 1);
      if (rows.empty() || rows.back().item != label) rows.push_back({.item = label, .share = 0});
      rows.back().count += bin.count;
      rows.back().share += bin.share;
    }
    if (rows.size() <= most) break;
  }
  return rows;
}

StatRows leading(StatRows rows) {
  std::stable_sort(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.count > b.count; });
  rows.resize(std::min(rows.size(), kMostNames));
  return rows;
}

std::string headline(const GameStats& stats) {
  const StatRow all = stats.total(Games);
  const auto share = [&](std::uint64_t count) { return percent(static_cast<double>(count) / all.count); };
  std::string out = fmt::format("{}, of {:.0f} plies on average\nWhite wins {}, draws {}, Black wins {}",
                                counted(all.count, "game"), all.mean_plies, share(all.wins), share(all.draws),
                                share(all.losses));
  if (all.finished() < all.count) out += ", unfinished " + share(all.count - all.finished());
  if (const StatRow rated = stats.total(Rated); rated.finished() > 0)
    out += fmt::format("\nIn rated games White scores {}, where Elo's formula expects {}",
                       percent(rated.score()), percent(rated.expected));
  return out + '\n';
}

}  // namespace

std::string summary_text(const GameStats& stats) {
  if (stats.total(Games).count == 0) return "0 games\n";
  const bool timed = stats.total(Timed).count > 0;
  return headline(stats) + histogram("Ratings", joined(stats.of(Table::Ratings), {100, 200, 400, 1000}, 9)) +
         histogram("Time controls", timed ? stats.of(Table::Speeds) : StatRows(), mean_length) +
         histogram("First moves", leading(stats.of(Table::FirstMoves)), white_score) +
         histogram("Openings", leading(stats.of(Table::Openings)), white_score) +
         histogram("Endings", leading(stats.of(Table::Endings))) +
         histogram("Years", joined(stats.of(Table::Years), {1, 5, 10, 20, 50, 100, 1000}, 6)) +
         histogram("Players", leading(stats.of(Table::Players)), own_score);
}

}  // namespace plypipe::census
