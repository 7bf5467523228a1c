#include "games/partition.hpp"

#include "base/hash.hpp"
#include "io/encoding.hpp"

namespace plypipe {
namespace {

constexpr std::uint64_t kForSample = 1, kForSplit = 2;

}  // namespace

std::uint64_t identity_of(const Game& game) {
  if (!game.id.empty()) return hash_bytes(game.id);
  return hash_bytes(game.white, hash_bytes(game.black, hash_bytes(game.date, hash_of_play(game))));
}

double Partition::draw(std::uint64_t hash, std::uint64_t purpose) const {
  return Random(seed, scramble(hash + purpose)).uniform();
}

bool Partition::is_on_side(std::uint64_t hash) const {
  return (draw(hash, kForSplit) < test_share) == (split == Side::Test);
}

// Nothing if the game lacks what the split goes by; it is then split as a game.
std::optional<bool> Partition::split_by_tags(const Game& game) const {
  if (split_by == Unit::Date && !game.date.empty()) return is_on_side(hash_bytes(game.date));
  if (split_by != Unit::Player || (game.white.empty() && game.black.empty())) return std::nullopt;
  const auto fits = [this](const std::string& name) {
    return name.empty() || is_on_side(hash_bytes(fold_case(name)));
  };
  return fits(game.white) && fits(game.black);
}

bool Partition::holds(const Game& game) const {
  if (sample == 1 && shard.count == 1 && !split) return true;
  const std::uint64_t identity = identity_of(game);
  return shard.holds(identity) && draw(identity, kForSample) < sample &&
         (!split || split_by_tags(game).value_or(is_on_side(identity)));
}

}  // namespace plypipe
