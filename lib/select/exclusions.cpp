#include "select/exclusions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/text.hpp"
#include "chess/history.hpp"
#include "select/identity.hpp"

namespace plypipe::select {
namespace {

// Such as 17, game17 or 3-17, which any other file may have too. The numbers of chess sites are longer.
bool is_running_number(std::string_view id) {
  const std::string_view number = id.substr(std::ranges::find_if(id, is_digit) - id.begin());
  if (number.empty() || std::ranges::any_of(number, is_letter)) return false;
  return number.size() < 9 || !std::ranges::all_of(number, is_digit);
}

// Of chess or of Chess960.
bool is_initial_position(const Position& position) {
  return position.pieces(White) == 0xFFFF && position.pieces(Black) == Bitboard{0xFFFF} << 48;
}

}  // namespace

Exclusions::Exclusions(const std::vector<std::string>& paths, Overlap by, InputOptions like, const Log& log)
    : by_(by) {
  like.part = {};
  like.rejects.reset();
  for (const std::string& path : paths) {
    bool has_games = false, all_lack = true;
    const auto keep = [&](const Keys& keys) {
      for (const std::uint64_t key : keys.all) (keys.of_whole_game ? of_whole_games_ : keys_).insert(key);
      only_whole_games_ &= keys.of_whole_game;
      all_lack &= keys.lacking;
      has_games = true;
      return true;
    };
    like.paths = {path};
    map_games<Keys>(like, {{.tags = false, .annotations = false}},
                    {[this](const Game& game, Keys& keys, Job) { find_keys(game, keys); }, keep}, log);
    if (has_games && all_lack)
      throw Error(path, fmt::format("no game has {}, so there is nothing to compare; see --not-in-by",
                                    what_is_compared()));
    empty_ &= !has_games;
  }
}

void Exclusions::find_keys(const Game& game, Keys& keys) const {
  keys.all.clear();
  switch (by_) {
    case Overlap::Game:
      // The id also finds a copy that was cut short.
      if (!game.id.empty() && !is_running_number(game.id)) keys.all.push_back(identity_of(game));
      [[fallthrough]];
    case Overlap::Moves:
      if (has_play(game)) keys.all.push_back(play_key(game));
      break;
    case Overlap::Id: keys.all.push_back(identity_of(game)); break;
    case Overlap::Player:
      for (const Color side : {White, Black})
        if (const auto key = player_key(game, side)) keys.all.push_back(*key);
      break;
    case Overlap::Position: {
      keys.of_whole_game = is_initial_position(game.start);
      Position position = game.start;
      PositionKey key = position_key(position);
      if (!keys.of_whole_game) keys.all.push_back(static_cast<std::uint64_t>(key));
      for (const Move move : game.moves) {
        const Position before = std::exchange(position, after(position, move));
        key = updated_key(key, before, position);
        keys.all.push_back(static_cast<std::uint64_t>(key));
      }
    }
  }
  keys.lacking = by_ == Overlap::Id ? game.id.empty() : keys.all.empty();
}

// Two whole games are not compared by position, as most share an opening.
std::optional<bool> Exclusions::holds(const Game& game) const {
  if (empty_) return false;
  Keys keys;
  find_keys(game, keys);
  if (std::ranges::any_of(keys.all, [&](std::uint64_t key) {
        return keys_.contains(key) || (!keys.of_whole_game && of_whole_games_.contains(key));
      }))
    return true;
  if (keys.lacking || (keys.of_whole_game && only_whole_games_)) return std::nullopt;
  return false;
}

std::string_view Exclusions::what_is_compared() const {
  constexpr std::array<std::string_view, 5> kWords{
      "moves or an id that is more than a running number", "an id", "moves",
      "a position of its own, as puzzles and test suites do", "a player's name"};
  return name_in(kWords, by_);
}

}  // namespace plypipe::select
