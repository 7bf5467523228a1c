// How a Census turns its counts into rows.

#include <fmt/core.h>

#include <algorithm>

#include "census/census.hpp"
#include "chess/notation.hpp"

namespace plypipe::census {
namespace {

constexpr std::array<std::string_view, 2> kColorNames{"white", "black"};

}  // namespace

void Census::append_banded(StatRows& rows, Table table, const NamedRows& items, const Banded& wholes) {
  for (int place = 0; place <= kBands; ++place) {
    const int low = (place - 1) * kBandWidth;
    std::string group = "all";
    if (place > 0)
      group = place == kBands ? fmt::format("{}+", low) : fmt::format("{}-{}", low, low + kBandWidth - 1);
    for (const auto& [name, tallies] : items)
      rows.push_back((*tallies)[place].row(table, group, name, wholes[place].count));
  }
}

void Census::append_ratings(StatRows& rows) const {
  std::uint64_t ratings = 0;
  for (const Tally& bin : ratings_) ratings += bin.count;
  for (int bin = 0; bin < std::ssize(ratings_); ++bin)
    rows.push_back(ratings_[bin].row(Table::Ratings, "all", std::to_string(bin * kRatingStep), ratings));
  for (const Color side : {White, Black})
    rows.push_back(colors_[side].row(Table::Colors, "all", kColorNames[side], totals_[Games].count));
  for (const Color side : {White, Black})
    for (int bin = 0; bin < std::ssize(gaps_[side]); ++bin)
      rows.push_back(gaps_[side][bin].row(Table::Gaps, kColorNames[side],
                                          std::to_string(bin * kGapStep - kWidestGap), totals_[Rated].count));
}

void Census::append_lengths(StatRows& rows) const {
  const auto append = [&](std::string_view group, const Lengths& bins, const Tally& whole) {
    for (int bin = 0; bin < std::ssize(bins); ++bin)
      rows.push_back(bins[bin].row(Table::Lengths, group, std::to_string(bin * kLengthStep), whole.count));
  };
  for (std::size_t speed = 0; speed < speeds_.size(); ++speed)
    rows.push_back(speeds_[speed].row(Table::Speeds, "all", kSpeedNames[speed], totals_[Games].count));
  append("all", lengths_, totals_[Games]);
  for (std::size_t speed = 0; speed < speeds_.size(); ++speed)
    append(kSpeedNames[speed], lengths_by_speed_[speed], speeds_[speed]);
}

void Census::append_openings(StatRows& rows, std::size_t top) const {
  NamedRows moves, openings;
  for (const auto& [move, tallies] : first_moves_) moves.emplace_back(to_san(Position(), move), &tallies);
  std::sort(moves.begin(), moves.end(), [](const auto& a, const auto& b) {
    return std::tie(b.second->front().count, a.first) < std::tie(a.second->front().count, b.first);
  });
  append_banded(rows, Table::FirstMoves, moves, from_start_);

  for (const auto* opening : openings_.top(top)) openings.emplace_back(opening->name, &opening->value);
  append_banded(rows, Table::Openings, openings, with_opening_);
}

GameStats Census::stats(std::size_t top) const {
  static_assert(kTotalNames.size() == kTotalCount);
  const std::uint64_t games = totals_[Games].count;
  StatRows rows;
  for (std::size_t total = 0; total < totals_.size(); ++total)
    rows.push_back(totals_[total].row(Table::Totals, "all", kTotalNames[total], games));
  append_ratings(rows);
  append_lengths(rows);
  append_openings(rows, top);
  for (std::size_t ending = 0; ending < endings_.size(); ++ending)
    rows.push_back(endings_[ending].row(Table::Endings, "all", kEndingClassNames[ending], games));
  for (const auto& [year, tally] : years_)
    rows.push_back(tally.row(Table::Years, "all", std::to_string(year), totals_[Dated].count));
  for (const auto* player : players_.top(top))
    rows.push_back(player->value.row(Table::Players, "all", player->name, totals_[Named].count));

  std::erase_if(rows, [](const StatRow& row) { return row.count == 0 && row.table != Table::Totals; });
  for (StatRow& row : rows) {
    if (row.table == Table::Openings) row.missed = openings_.forgotten();
    if (row.table == Table::Players) row.missed = players_.forgotten();
  }
  return {std::move(rows)};
}

}  // namespace plypipe::census
