#include "match/results.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "games/game.hpp"

namespace plypipe::match {
namespace {

// What the two games of a pair have in common, whichever runner played them.
std::uint64_t meeting_key(const Game& game, Color color) {
  const auto start = static_cast<std::uint64_t>(position_key(game.start));
  return hash_bytes(game.player(~color), hash_bytes(game.tag("Event"), start));
}

// Most runners give both games one round: "7" twice, or "7.1" and "7.2".
std::uint64_t round_key(const Game& game, std::uint64_t opening) {
  const std::string_view round = game.tag("Round");
  return hash_bytes(round.substr(0, round.find('.')), opening);
}

// No tag says where another runner's book ends, but any book has a first move for each side.
std::uint64_t opening_key(const Game& game, std::uint64_t meeting) {
  const std::size_t plies =
      parse_number<std::size_t>(game.tag("OpeningPlies")).value_or(game.start.is_standard_start() ? 2 : 0);
  return hash_bytes(bytes_of_all(std::span(game.moves).first(std::min(plies, game.moves.size()))), meeting);
}

// In the record's own words, if it has any.
std::string way_of_ending(const Game& game) {
  if (!game.tag("Ending").empty()) return std::string(game.tag("Ending"));
  if (!game.termination.empty() && !equal_ignoring_case(game.termination, "normal"))
    return lower_case(game.termination);
  return std::string(words_for(ending_of(game)).name);
}

}  // namespace

std::optional<std::uint64_t> repeat_key(const Game& game) {
  if (game.moves.empty()) return std::nullopt;
  return hash_bytes(game.white,
                    hash_bytes(game.black, hash_bytes(bytes_of(game.result), hash_of_play(game))));
}

std::optional<Color> Tally::color_of_player(const Game& game) {
  const Color marked = game.tag("EngineColor") == "black" ? Black : White;
  std::string& player = results_.player;
  if (player.empty() && results_.game_count() == 0) player = game.player(marked);
  if (game.player(marked) == player) return marked;
  if (game.player(~marked) == player) return ~marked;
  return std::nullopt;
}

void Tally::add(const Game& game) {
  const std::optional<Color> color = color_of_player(game);
  if (!color || game.result == Result::Unknown) {
    ++(color ? results_.unfinished : results_.of_others);
    // It still takes its partner, which would otherwise pair with a game of the next opening.
    if (color) find_partner(game, *color, std::nullopt);
    return;
  }
  const std::string& opponent = game.player(~*color);
  results_.opponent = results_.game_count() == 0 || results_.opponent == opponent ? opponent : "the field";

  const int half_points = game.result == Result::Draw ? 1 : game.result == win_for(*color) ? 2 : 0;
  ++results_.games[half_points];
  ++results_.by_color[*color][half_points];
  ++results_.by_ending[way_of_ending(game)][half_points];
  if (half_points == 0 &&
      (game.tag("Ending") == words_for(Ending::IllegalMove).name || ending_of(game) == Ending::IllegalMove))
    results_.forfeit_plies.push_back(game.moves.size() + 1);

  Played played{half_points, repeat_key(game)};
  if (played.repeat_key) *played.repeat_key += *color;  // The players may have one name.
  if (!played.repeat_key || seen_.insert(*played.repeat_key)) ++results_.singles[half_points];
  find_partner(game, *color, played);
}

void Tally::add_pair(const Played& one, const Played& other) {
  results_.paired += 2;
  const std::array keys{one.repeat_key, other.repeat_key};
  if (std::ranges::any_of(keys, [this](auto key) { return key && seen_in_pairs_.contains(*key); })) return;
  for (const auto key : keys)
    if (key) seen_in_pairs_.insert(*key);
  ++results_.pairs[one.half_points + other.half_points];
}

void Tally::find_partner(const Game& game, Color color, const std::optional<Played>& played) {
  const std::uint64_t opening = opening_key(game, meeting_key(game, color)), round = round_key(game, opening);
  const auto take = [&](std::uint64_t key) {
    const auto found = waiting_.find(key + ~color);
    if (found == waiting_.end()) return false;
    if (played && found->second) add_pair(*found->second, *played);
    waiting_.erase(found);
    return true;
  };
  const bool follows_partner = !rounds_pair_ && previous_ && previous_->opening == opening;
  const bool by_round = take(round);
  rounds_pair_ |= by_round;
  if (by_round || (follows_partner && take(previous_->round))) {
    previous_.reset();
    return;
  }
  waiting_.emplace(round + color, played);
  previous_ = {round, opening};
}

}  // namespace plypipe::match
