#include "games/filter.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline games {
namespace {

template <class T>
bool listed(const std::vector<T>& list, const T& value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

bool within(const std::optional<Range>& range, std::optional<int> value) {
  return !range || (value && range->holds(*value));
}

bool fits(Presence wanted, bool present) {
  return wanted == Presence::Any || (wanted == Presence::Only) == present;
}

bool names_one_of(const std::vector<std::string>& names, const std::string& player) {
  return listed(names, fold_case(player));
}

// A date such as 1858.??.?? is in the range only if every day that it could be is.
bool date_within(const PrefixRange& range, std::string_view date) {
  if (date.empty()) return false;
  const std::size_t known = std::min(date.find(".??"), date.size());
  const auto completed = [&](std::string_view model) {
    return std::string(date.substr(0, known)).append(model.substr(known));
  };
  return range.holds(completed("0000.01.01")) && range.holds(completed("0000.12.31"));
}

constexpr std::uint64_t kForSample = 1, kForSplit = 2;

struct KeyedRecord {
  std::string text;  // Empty for a game that is dropped.
  std::uint64_t key = 0;
};

// The moves count even where there is an id: two files may both number their games from 1.
std::uint64_t duplicate_key(const Game& game, Filter::Dedupe dedupe) {
  return hash_of_play(game) + (dedupe == Filter::Dedupe::ByGame ? scramble(identity_of(game)) : 0);
}

}  // namespace

bool Criteria::tags_allow(const Game& game) const {
  const auto holds_eco = [&game](const PrefixRange& range) {
    return !game.eco.empty() && range.holds(game.eco);
  };
  return within(elo, game.white_elo) && within(elo, game.black_elo) && within(white_elo, game.white_elo) &&
         within(black_elo, game.black_elo) &&
         (players.empty() || names_one_of(players, game.white) || names_one_of(players, game.black)) &&
         (whites.empty() || names_one_of(whites, game.white)) &&
         (blacks.empty() || names_one_of(blacks, game.black)) && (!dates || date_within(*dates, game.date)) &&
         (ecos.empty() || std::any_of(ecos.begin(), ecos.end(), holds_eco)) &&
         (speeds.empty() || listed(speeds, speed_of(game.time_control))) &&
         (results.empty() || game.result == Result::Unknown || listed(results, game.result)) &&
         (bots == Presence::Any || fits(bots, has_bot(game)));
}

bool Criteria::moves_allow(const Game& game) const {
  return (results.empty() || listed(results, game.result)) &&
         within(plies, static_cast<int>(game.moves.size())) && fits(chess960, game.start.chess960()) &&
         fits(set_up, !game.start.is_standard_start()) && fits(evals, !game.evals.empty()) &&
         fits(clocks, !game.clocks.empty()) &&
         (endings.empty() || listed(endings, words_for(ending_of(game)).coarse));
}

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

void filter_games(const InputOptions& input, const Filter& filter, GameFormat format, Output& out,
                  const Log& log) {
  out.write(format_header(format));
  if (filter.limit == 0) return;
  const bool dedupes = filter.dedupe != Filter::Dedupe::No;
  KeySet seen;
  std::uint64_t written = 0;

  const auto admit = [&](const Game& game) {
    return filter.criteria.tags_allow(game) && filter.partition.may_hold(game);
  };
  const auto work = [&](const Game& game, KeyedRecord& kept, Job) {
    kept.text.clear();
    const bool passes =
        (!filter.invert || admit(game)) && filter.criteria.moves_allow(game) && filter.partition.holds(game);
    if (passes == filter.invert) return;
    if (dedupes) kept.key = duplicate_key(game, filter.dedupe);
    append_game(kept.text, game, format);
  };
  const auto emit = [&](const KeyedRecord& kept) {
    if (kept.text.empty() || (dedupes && !seen.insert(kept.key))) return true;
    out.write(kept.text);
    return ++written != filter.limit;
  };
  GameQuery query;
  if (!filter.invert) query.admit = admit;
  map_games<KeyedRecord>(input, query, {work, emit, [&out] { out.flush(); }}, log);
}

}  // namespace plypipe::inline games
