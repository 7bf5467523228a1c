#include "select/partition.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "io/encoding.hpp"

namespace plypipe::select {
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

bool Partition::samples(const Game& game) const {
  if (sample == 1 && shard.count == 1) return true;
  const std::uint64_t identity = identity_of(game);
  return shard.holds(identity) && draw(identity, kForSample) < sample;
}

// A date such as 2022.??.?? has a side only if every day that it could be has the same.
std::optional<Partition::Side> Partition::side_by_date(std::string_view date) const {
  if (date.empty()) return std::nullopt;
  const auto side_on = [&](std::string_view model) {
    const std::size_t known = std::min(date.find(".??"), date.size());
    const std::string day = std::string(date.substr(0, known)).append(model.substr(known));
    return day >= test_from                           ? Side::Test
           : !valid_from.empty() && day >= valid_from ? Side::Valid
                                                      : Side::Train;
  };
  const Side earliest = side_on("0000.01.01");
  return earliest == side_on("0000.12.31") ? std::optional(earliest) : std::nullopt;
}

// A game that lacks what the split goes by is split as a game.
std::optional<Partition::Side> Partition::side_of(const Game& game) const {
  if (!test_from.empty()) return side_by_date(game.date);
  const auto side_for = [this](std::uint64_t hash) {
    const double drawn = draw(hash, kForSplit);
    return drawn < test_share ? Side::Test : drawn < test_share + valid_share ? Side::Valid : Side::Train;
  };
  if (split_by == Unit::Date && !game.date.empty()) return side_for(hash_bytes(game.date));
  if (split_by != Unit::Player || (game.white.empty() && game.black.empty()))
    return side_for(identity_of(game));
  const Side white = side_for(hash_bytes(fold_case(game.white.empty() ? game.black : game.white)));
  return game.black.empty() || white == side_for(hash_bytes(fold_case(game.black))) ? std::optional(white)
                                                                                    : std::nullopt;
}

std::optional<std::size_t> Partition::place_of(const Game& game) const {
  if (sides.empty()) return 0;
  const auto place = std::find(sides.begin(), sides.end(), side_of(game));
  if (place == sides.end()) return std::nullopt;
  return place - sides.begin();
}

bool Partition::split_needs_moves(const Game& game) const {
  const bool by_tags = !test_from.empty() || (split_by == Unit::Date && !game.date.empty()) ||
                       (split_by == Unit::Player && !(game.white.empty() && game.black.empty()));
  return game.id.empty() && !by_tags;
}

}  // namespace plypipe::select
