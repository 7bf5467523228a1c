#include "match/rating_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace plypipe::match {
namespace {

struct MutualGames {
  GameCounts all{}, without_repeats{};
};
using Encounters = std::map<std::pair<std::size_t, std::size_t>, MutualGames>;

RatingList listed(const std::vector<std::string>& names, const Encounters& encounters) {
  std::vector<Meeting> meetings;
  meetings.reserve(encounters.size());
  for (const auto& [players, games] : encounters)
    meetings.push_back({players.first, players.second, games.without_repeats});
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
  for (const auto& [players, games] : encounters) {
    enter(players.first, players.second, games.all);
    enter(players.second, players.first, {games.all[2], games.all[1], games.all[0]});
  }
  return list;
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
  Encounters results;
  KeySet seen;
  std::uint64_t unfinished = 0, nameless = 0, repeats = 0;
  while (const auto game = games.next()) {
    if (game->result == Result::Unknown || game->white.empty() || game->black.empty() ||
        game->white == game->black) {
      ++(game->result == Result::Unknown ? unfinished : nameless);
      continue;
    }
    const std::size_t white = number_of(game->white), black = number_of(game->black);
    const Color first = white < black ? White : Black;
    const int half_points = game->result == Result::Draw ? 1 : game->result == win_for(first) ? 2 : 0;
    MutualGames& mutual = results[std::minmax(white, black)];
    ++mutual.all[half_points];
    const auto key = repeat_key(*game);
    ++(!key || seen.insert(*key) ? mutual.without_repeats[half_points] : repeats);
  }
  if (repeats > 0) log.note(fmt::format("games left out of the ratings for repeating another: {}", repeats));
  if (unfinished > 0) log.note(fmt::format("games left out for having no result: {}", unfinished));
  if (nameless > 0)
    log.note(fmt::format("games left out for not naming two different players: {}", nameless));
  if (results.empty()) throw Error("no finished game between two named players");

  RatingList list = listed(names, results);
  if (const std::size_t pools = list.back().rating.pool + 1; pools > 1)
    log.note(fmt::format("the players form {} pools that no game links; ratings compare only within a pool",
                         pools));
  return list;
}

}  // namespace plypipe::match
