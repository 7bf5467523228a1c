#include "games/filter.hpp"

#include "base/bytes.hpp"
#include "base/key_set.hpp"

namespace plypipe {
namespace {

// The moves count even where there is an id: two files may both number their games from 1.
std::uint64_t duplicate_key(const Game& game, Filter::Dedupe dedupe) {
  return hash_of_play(game) + (dedupe == Filter::Dedupe::ByGame ? scramble(identity_of(game)) : 0);
}

}  // namespace

void filter_games(const GameInput& input, const Filter& filter, GameFormat format, Output& out,
                  const Log& log) {
  out.write(format_header(format));
  if (filter.limit == 0) return;
  const bool dedupes = filter.dedupe != Filter::Dedupe::No;
  KeySet seen;
  std::uint64_t written = 0;

  GameMap map;
  map.admit = [&](const Game& game) {
    return filter.criteria.tags_allow(game) && filter.partition.may_hold(game);
  };
  map.render = [&](const Game& game, std::string& bytes) {
    if (!filter.criteria.moves_allow(game) || !filter.partition.holds(game)) return;
    if (dedupes) bytes += bytes_of(duplicate_key(game, filter.dedupe));
    append_game(bytes, game, format);
  };
  map.emit = [&](std::string_view bytes) {
    if (dedupes && !seen.insert(load<std::uint64_t>(bytes.data()))) return true;
    out.write(bytes.substr(dedupes ? sizeof(std::uint64_t) : 0));
    return ++written != filter.limit;
  };
  map.batch_done = [&out] { out.flush(); };
  map_games(input, map, log);
}

}  // namespace plypipe
