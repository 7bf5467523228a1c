#include "match/rating_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "io/display.hpp"
#include "io/json.hpp"
#include "io/tsv.hpp"

namespace plypipe::match {
namespace {

constexpr std::size_t kMostInGrid = 30;

std::uint64_t games_in(const GameCounts& games) { return games[0] + games[1] + games[2]; }
double points_in(const GameCounts& games) { return static_cast<double>(2 * games[2] + games[1]) / 2; }
std::string points_text(const GameCounts& games) {
  return fmt::format("{}/{}", points_in(games), games_in(games));
}

RatingList listed(const std::vector<std::string>& names, const std::vector<Meeting>& meetings) {
  const std::vector<Rating> ratings = fit_ratings(names.size(), meetings);
  std::vector<std::size_t> order(names.size()), place(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](std::size_t player) { return std::pair(ratings[player].pool, -ratings[player].elo); });
  RatingList list;
  for (const std::size_t player : order) {
    place[player] = list.size();
    list.push_back({names[player], ratings[player]});
  }
  const auto enter = [&](std::size_t player, std::size_t opponent, const GameCounts& games) {
    ListedPlayer& entry = list[place[player]];
    entry.against[place[opponent]] = games;
    for (std::size_t i = 0; i < games.size(); ++i) entry.games[i] += games[i];
  };
  for (const auto& [player, opponent, games] : meetings) {
    enter(player, opponent, games);
    enter(opponent, player, {games[2], games[1], games[0]});
  }
  return list;
}

// A grid, or for many players a line for each opponent that was met.
std::string crosstable(const RatingList& list) {
  std::string out;
  const bool grid = list.size() <= kMostInGrid;
  TsvRow header(out);
  header.add("rank").add("player");
  for (std::size_t place = 1; grid && place <= list.size(); ++place) header.add(place);
  if (!grid) header.add("opponent").add("points");
  header.end();
  for (std::size_t place = 0; const ListedPlayer& player : list) {
    ++place;
    if (!grid) {
      for (const auto& [other, games] : player.against)
        TsvRow(out).add(place).add(player.name).add(list[other].name).add(points_text(games)).end();
      continue;
    }
    TsvRow row(out);
    row.add(place).add(player.name);
    for (std::size_t other = 0; other < list.size(); ++other)
      row.add(player.against.contains(other) ? points_text(player.against.at(other)) : "-");
    row.end();
  }
  return out;
}

}  // namespace

RatingList rate_players(GameSource& games, const Log& log) {
  std::vector<std::string> names;
  std::unordered_map<std::string, std::size_t> numbers;
  const auto number_of = [&](const std::string& name) {
    const auto [entry, added] = numbers.try_emplace(name, names.size());
    if (added) names.push_back(name);
    return entry->second;
  };
  std::map<std::pair<std::size_t, std::size_t>, GameCounts> results;
  std::uint64_t unfinished = 0, nameless = 0;
  while (const auto game = games.next()) {
    if (game->result == Result::Unknown || game->white.empty() || game->black.empty() ||
        game->white == game->black) {
      ++(game->result == Result::Unknown ? unfinished : nameless);
      continue;
    }
    const std::size_t white = number_of(game->white), black = number_of(game->black);
    const Color first = white < black ? White : Black;
    ++results[std::minmax(white, black)][game->result == Result::Draw     ? 1
                                         : game->result == win_for(first) ? 2
                                                                          : 0];
  }
  if (unfinished > 0) log.note(fmt::format("games left out for having no result: {}", unfinished));
  if (nameless > 0)
    log.note(fmt::format("games left out for not naming two different players: {}", nameless));
  if (results.empty()) throw Error("no finished game between two named players");

  std::vector<Meeting> meetings;
  meetings.reserve(results.size());
  for (const auto& [players, counts] : results) meetings.push_back({players.first, players.second, counts});
  RatingList list = listed(names, meetings);
  if (const std::size_t pools = list.back().rating.pool + 1; pools > 1)
    log.note(fmt::format("the players form {} pools that no game links; ratings compare only within a pool",
                         pools));
  return list;
}

std::string rating_table(const RatingList& list) {
  std::string out = "rank\tplayer\telo\telo_low\telo_high\tgames\twins\tdraws\tlosses\tscore\tpool\n";
  for (std::size_t place = 0; const auto& [name, rating, games, against] : list) {
    TsvRow row(out);
    row.add(++place)
        .add(name)
        .add(rating.elo, 1)
        .add(rating.elo - rating.margin, 1)
        .add(rating.elo + rating.margin, 1);
    row.add(games_in(games)).add(games[2]).add(games[1]).add(games[0]);
    row.add(points_in(games) / static_cast<double>(games_in(games)), 4).add(rating.pool + 1).end();
  }
  return out;
}

std::string rating_report_text(const RatingList& list) {
  RatingList shown = list;
  for (ListedPlayer& player : shown) player.name = printable(player.name);
  return aligned(rating_table(shown)) + '\n' + aligned(crosstable(shown));
}

std::string rating_report_json(const RatingList& list) {
  std::string out;
  for (const auto& [name, rating, games, against] : list) {
    out += fmt::format(
        R"({{"player":{},"elo":{:.1f},"elo_low":{:.1f},"elo_high":{:.1f},{},"pool":{},"opponents":{{)",
        json_string(name), rating.elo, rating.elo - rating.margin, rating.elo + rating.margin,
        json_members(games), rating.pool + 1);
    for (const auto& [other, counts] : against)
      out += fmt::format("{}{}:{{{}}}", out.back() == '{' ? "" : ",", json_string(list[other].name),
                         json_members(counts));
    out += "}}\n";
  }
  return out;
}

}  // namespace plypipe::match
