#include "match/results.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "games/classes.hpp"

namespace plypipe::match {
namespace {

// What the two games of a pair have in common, whichever runner played them.
std::uint64_t meeting_key(const Game& game, Color color) {
  const auto start = static_cast<std::uint64_t>(position_key(game.start));
  return hash_bytes(game.player(~color), hash_bytes(game.tag("Event"), start));
}

// Most runners give both games one round: "7" twice, or "7.1" and "7.2".
std::uint64_t round_key(const Game& game, std::uint64_t meeting) {
  const std::string_view round = game.tag("Round");
  return hash_bytes(round.substr(0, round.find('.')), meeting);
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
    return;
  }
  const std::string& opponent = game.player(~*color);
  results_.opponent = results_.game_count() == 0 || results_.opponent == opponent ? opponent : "the field";

  const int half_points = game.result == Result::Draw ? 1 : game.result == win_for(*color) ? 2 : 0;
  ++results_.games[half_points];
  ++results_.by_color[*color][half_points];
  ++results_.by_ending[way_of_ending(game)][half_points];
  if (half_points == 0 && game.tag("Ending") == words_for(Ending::IllegalMove).name)
    results_.forfeit_plies.push_back(game.moves.size() + 1);
  if (!game.moves.empty() && !seen_.insert(hash_bytes(opponent, hash_of_play(game) + *color)))
    ++results_.repeats;

  const std::uint64_t meeting = meeting_key(game, *color);
  find_partner({round_key(game, meeting), opening_key(game, meeting), *color, half_points});
}

void Tally::find_partner(const Single& game) {
  const auto take = [&](std::uint64_t round) {
    const auto [first, last] = waiting_.equal_range(round);
    // Those that wait in one round all have one colour, or they would have paired.
    if (first == last || first->second.color == game.color) return false;
    ++results_.pairs[first->second.half_points + game.half_points];
    waiting_.erase(first);
    return true;
  };
  const bool follows_partner = !rounds_pair_ && previous_ && previous_->opening == game.opening;
  const bool by_round = take(game.round);
  rounds_pair_ |= by_round;
  if (by_round || (follows_partner && take(previous_->round))) {
    previous_.reset();
    return;
  }
  waiting_.emplace(game.round, game);
  previous_ = game;
}

}  // namespace plypipe::match
