#include "select/partition.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/bytes.hpp"
#include "select/identity.hpp"

namespace plypipe::select {

double Partition::sample_draw(std::uint64_t identity, std::uint64_t round) const {
  return Random(seed, hash_bytes(bytes_of(identity), std::bit_cast<std::uint64_t>(sample) ^ scramble(round)))
      .uniform();
}

Partition::Side Partition::side_of_draw(double draw) const {
  return draw < test_share ? Side::Test : draw < test_share + valid_share ? Side::Valid : Side::Train;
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
Partition::Placement Partition::placement_of(const Game& game) const {
  if (sides.empty()) return {0};
  const auto place_of = [this](std::optional<Side> side) -> std::optional<std::size_t> {
    const auto place = std::find(sides.begin(), sides.end(), side);
    if (place == sides.end()) return std::nullopt;
    return place - sides.begin();
  };
  if (!test_from.empty()) return {place_of(side_by_date(game.date))};

  const auto by_hash = [&](std::uint64_t hash) -> Placement {
    const double draw = Random(seed, scramble(hash + 2)).uniform();
    return {place_of(side_of_draw(draw)), draw};
  };
  if (split_by == Unit::Id) return by_hash(identity_of(game));
  if (split_by == Unit::Date && !game.date.empty()) return by_hash(hash_bytes(game.date));
  std::optional<Placement> of_players;
  for (const Color color : {White, Black}) {
    const auto player = split_by == Unit::Player ? player_key(game, color) : std::nullopt;
    if (!player) continue;
    const Placement own = by_hash(*player);
    if (!of_players) of_players = own;
    if (own.place != of_players->place) of_players->place.reset();
  }
  return of_players ? *of_players : by_hash(play_key(game));
}

bool Partition::places_by_tags(const Game& game) const {
  return !test_from.empty() || (split_by == Unit::Id && !game.id.empty()) ||
         (split_by == Unit::Date && !game.date.empty()) ||
         (split_by == Unit::Player && !(game.white.empty() && game.black.empty()));
}

// A gap is harmless if it changes no side's size by more than a twentieth.
SplitDraws::SplitDraws(const Partition& partition) : test_share_(partition.test_share) {
  for (const double share :
       {partition.test_share, partition.valid_share, 1 - partition.test_share - partition.valid_share})
    if (share > 1e-9 && share < 1) harmless_gap_ = std::min(harmless_gap_, share / 20);
}

void SplitDraws::add(double draw) {
  constexpr std::uint64_t kEnough = 1'000'000;
  const std::lock_guard lock(mutex_);
  ++count_;
  on_test_side_ += draw < test_share_ ? 1 : 0;
  lowest_ = std::min(lowest_, draw);
  highest_ = std::max(highest_, draw);
  if (leaves_a_gap() && different_draws_ < kEnough &&
      draws_.insert(scramble(std::bit_cast<std::uint64_t>(draw))))
    ++different_draws_;
}

// The chance that n draws lie within a range r is below n * r ^ (n - 1).
bool SplitDraws::are_of_one_side() const {
  const auto draws = static_cast<double>(different_draws_);
  return draws > 1 && leaves_a_gap() && draws * std::pow(highest_ - lowest_, draws - 1) < 1e-9;
}

std::optional<double> SplitDraws::odd_test_share() const {
  if (count_ < 30) return std::nullopt;
  const auto count = static_cast<double>(count_);
  const double share = static_cast<double>(on_test_side_) / count, spread = test_share_ * (1 - test_share_);
  const double allowed = std::max(spread / 4, 6 * std::sqrt(spread / count) + 3 / count);
  return std::abs(share - test_share_) > allowed ? std::optional(share) : std::nullopt;
}

}  // namespace plypipe::select
