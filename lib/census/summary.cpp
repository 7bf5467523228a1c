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
std::string mean_rating(const StatRow& row) { return fmt::format("rated {:.0f}", row.rating); }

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
  return out;
}

std::string range_label(const StatRow& bin, int width) {
  const int low = bin.number() / width * width;
  return width == 1 ? bin.item : fmt::format("{}-{}", low, low + width - 1);
}

std::string date_label(const StatRow& day, int width) { return day.item.substr(0, width); }

// Joins neighbours of one label, by the first of the `widths` that gives at most `most` rows.
StatRows joined(const StatRows& bins, std::initializer_list<int> widths, std::size_t most,
                std::string (*label_of)(const StatRow&, int) = range_label) {
  StatRows rows;
  for (const int width : widths) {
    rows.clear();
    for (const StatRow& bin : bins) {
      const std::string label = label_of(bin, width);
      if (rows.empty() || rows.back().item != label) rows.push_back({.item = label, .share = 0, .rating = 0});
      StatRow& row = rows.back();
      for (const auto sum : {&StatRow::count, &StatRow::wins, &StatRow::draws, &StatRow::losses})
        row.*sum += bin.*sum;
      row.share += bin.share;
      row.rating += (bin.rating - row.rating) * bin.count / row.count;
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

std::string player_summary(const GameStats& stats) {
  const StatRow all = stats.total(Games), rated = stats.total(Rated);
  std::string out = fmt::format("{}: {}, with {} won, {} drawn and {} lost\n",
                                printable(stats.player, kLabelColumns), counted(all.count, "game"),
                                with_commas(all.wins), with_commas(all.draws), with_commas(all.losses));
  if (rated.finished() > 0)
    out += fmt::format("Scores {} in rated games, where Elo's formula expects {}\n", percent(rated.score()),
                       percent(rated.expected));
  out += histogram("Colours", stats.of(Table::Colors), own_score) +
         histogram("Opponents' ratings", joined(stats.of(Table::OpponentRatings), {100, 200, 400, 1000}, 9),
                   own_score) +
         histogram("Openings as White", leading(stats.of(Table::Openings, "white")), own_score) +
         histogram("Openings as Black", leading(stats.of(Table::Openings, "black")), own_score) +
         histogram("Endings", leading(stats.of(Table::Endings)), own_score);
  for (const std::string& speed : stats.groups(Table::History))
    out += histogram("Rating over time" + (speed == "unknown" ? "" : ", " + speed),
                     joined(stats.of(Table::History, speed), {10, 7, 4}, 12, date_label), mean_rating);
  return out;
}

}  // namespace

std::string summary_text(const GameStats& stats) {
  if (stats.total(Games).count == 0) return "0 games\n";
  if (!stats.player.empty()) return player_summary(stats);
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
