#include "select/filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <unordered_map>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/encoding.hpp"
#include "io/sorter.hpp"

namespace plypipe::select {
namespace {

// The moves count even where there is an id: two files may both number their games from 1.
std::uint64_t duplicate_key(const Game& game, Filter::Dedupe dedupe) {
  return hash_of_play(game) + (dedupe == Filter::Dedupe::ByGame ? scramble(identity_of(game)) : 0);
}

using Keys = std::array<std::optional<std::uint64_t>, 2>;

Keys player_keys(const Game& game) {
  Keys keys;
  for (const Color color : {White, Black})
    if (!game.player(color).empty()) keys[color] = hash_bytes(fold_case(game.player(color)));
  return keys;
}

// What --balance and --per-player count a game under.
struct Quotas {
  std::int64_t band;
  std::array<std::uint64_t, 2> players;  // 0 for no name.
};

// The games of --not-in.
class Exclusions {
 public:
  Exclusions(const Filter& filter, unsigned threads, const Log& log) : by_(filter.overlap) {
    if (filter.not_in.empty()) return;
    const auto keep = [this](const Keys& keys) {
      for (const auto& key : keys)
        if (key) keys_.insert(*key);
      return true;
    };
    map_games<Keys>({filter.not_in, threads}, {{.tags = false, .annotations = false}},
                    {[this](const Game& game, Keys& keys, Job) { keys = keys_of(game); }, keep}, log);
  }

  bool holds(const Game& game) const {
    return std::ranges::any_of(keys_of(game), [this](auto key) { return key && keys_.contains(*key); });
  }

 private:
  Keys keys_of(const Game& game) const {
    if (by_ != Filter::Overlap::Player)
      return {by_ == Filter::Overlap::Id ? identity_of(game) : hash_of_play(game)};
    return player_keys(game);
  }

  Filter::Overlap by_;
  KeySet keys_;
};

// The steps that one output has to itself.
class SideWriter {
 public:
  SideWriter(const Filter& filter, GameFormat format, const std::string& path)
      : filter_(filter),
        out_(path),
        sorter_((filter.memory_mib << 20) / std::max<std::size_t>(filter.partition.sides.size(), 1)) {
    out_.write(format_header(format));
  }

  void add(std::string_view record, const Quotas& quotas) {
    if (!filter_.shuffle) return write(record, quotas);
    sorter_.add(random_.bits(), std::string(bytes_of(quotas)).append(record));
  }

  bool is_full() const { return written_ == filter_.limit; }
  std::uint64_t written() const { return written_; }
  Output& out() { return out_; }

  void drain(const Log& log) {
    sorter_.drain([this](std::uint64_t, std::string_view entry) {
      write(entry.substr(sizeof(Quotas)), load<Quotas>(entry.data()));
      return !is_full();
    });
    std::vector<std::string> thin;
    for (const auto& [band, games] : by_band_)
      if (games < filter_.balance) thin.push_back(fmt::format("{} at {}", games, band * filter_.band_width));
    if (!thin.empty())
      log.note(fmt::format("bands with fewer than {} games: {}", *filter_.balance, join(thin, ", ")));
  }

 private:
  void write(std::string_view record, const Quotas& quotas) {
    const auto has_enough = [this](std::uint64_t player) {
      return player != 0 && by_player_[player] == filter_.per_player;
    };
    if (is_full() || std::ranges::any_of(quotas.players, has_enough)) return;
    if (filter_.balance && by_band_[quotas.band]++ >= *filter_.balance) return;
    const auto [white, black] = quotas.players;
    if (white != 0) ++by_player_[white];
    if (black != 0 && black != white) ++by_player_[black];
    out_.write(record);
    ++written_;
  }

  const Filter& filter_;
  Output out_;
  HashSorter sorter_;
  Random random_{filter_.partition.seed};
  std::map<std::int64_t, std::uint64_t> by_band_;
  std::unordered_map<std::uint64_t, std::uint64_t> by_player_;
  std::uint64_t written_ = 0;
};

class FilterPass {
 public:
  FilterPass(const Filter& filter, GameFormat format, unsigned threads, const Log& log)
      : filter_(filter), format_(format), exclusions_(filter, threads, log) {}

  void run(const InputOptions& input, const std::string& path, const Log& log) {
    const auto& sides = partition_.sides;
    if (sides.size() < 2) writers_.emplace_back(filter_, format_, path);
    for (std::size_t i = 0; sides.size() > 1 && i < sides.size(); ++i)
      writers_.emplace_back(filter_, format_, path_of_side(path, sides[i]));

    GameQuery query;
    if (!filter_.invert) query.admit = [this](const Game& game) { return admit(game); };
    const auto flush = [this] {
      for (SideWriter& writer : writers_) writer.out().flush();
    };
    if (filter_.limit != 0)
      map_games<Verdict>(input, query,
                         {[this](const Game& game, Verdict& verdict, Job) { judge(game, verdict); },
                          [this](const Verdict& verdict) { return emit(verdict); }, flush},
                         log);
    with_helpers(filter_.shuffle ? input.threads : 1, [&] {
      for (SideWriter& writer : writers_) writer.drain(log);
    });
    flush();
    for (SideWriter& writer : writers_) writer.out().finish();
    explain(log);
  }

 private:
  enum Fate { Kept, Unfit, Overlaps, OtherSide, FateCount };

  struct Verdict {
    Fate fate;
    std::string record;  // Empty if it is not to be written.
    std::uint64_t key;
    std::size_t place;
    Quotas quotas;
  };

  // A copy on another side of the split must be seen too, or both sides would keep one.
  bool dedupes_all_sides() const { return filter_.dedupe == Filter::Dedupe::ByMoves; }

  bool admit(const Game& game) {
    const bool fits = filter_.criteria.tags_allow(game) && (game.id.empty() || partition_.samples(game));
    const bool elsewhere =
        fits && !dedupes_all_sides() && !partition_.split_needs_moves(game) && !partition_.place_of(game);
    if (!fits || elsewhere) fates_[fits ? OtherSide : Unfit].fetch_add(1, std::memory_order_relaxed);
    return fits && !elsewhere;
  }

  void judge(const Game& game, Verdict& verdict) const {
    const auto place = partition_.place_of(game);
    const bool rated = game.white_elo && game.black_elo;
    const bool fits = (!filter_.invert || filter_.criteria.tags_allow(game)) &&
                      filter_.criteria.moves_allow(game) && partition_.samples(game);
    verdict.fate = !fits                                                ? Unfit
                   : !place                                             ? OtherSide
                   : !filter_.not_in.empty() && exclusions_.holds(game) ? Overlaps
                                                                        : Kept;
    verdict.place = filter_.invert ? 0 : place.value_or(0);
    const Keys players = filter_.per_player ? player_keys(game) : Keys{};
    verdict.quotas = {rated ? (*game.white_elo + *game.black_elo) / 2 / filter_.band_width : 0,
                      {players[White].value_or(0), players[Black].value_or(0)}};
    if (filter_.dedupe != Filter::Dedupe::No) verdict.key = duplicate_key(game, filter_.dedupe);
    verdict.record.clear();
    if ((verdict.fate == Kept) != filter_.invert && (rated || !filter_.balance))
      append_game(verdict.record, game, format_);
  }

  bool emit(const Verdict& verdict) {
    fates_[verdict.fate].fetch_add(1, std::memory_order_relaxed);
    const bool counts_as_seen = !verdict.record.empty() ||
                                (dedupes_all_sides() && verdict.fate == (filter_.invert ? Kept : OtherSide));
    const bool is_new = filter_.dedupe == Filter::Dedupe::No || !counts_as_seen || seen_.insert(verdict.key);
    if (is_new && !verdict.record.empty()) writers_[verdict.place].add(verdict.record, verdict.quotas);
    return !std::ranges::all_of(writers_, &SideWriter::is_full);
  }

  void explain(const Log& log) const {
    const std::uint64_t overlaps = fates_[Overlaps], compared = overlaps + fates_[Kept],
                        games = compared + fates_[Unfit] + fates_[OtherSide];
    if (!filter_.not_in.empty())
      log.note(fmt::format("{} of {} games overlap with {}", overlaps, compared, join(filter_.not_in, ", ")));
    for (std::size_t i = 0; i < writers_.size() && games > 0 && filter_.limit != 0; ++i) {
      if (writers_[i].written() > 0) continue;
      const bool by_split = !partition_.sides.empty() && !filter_.invert && games > fates_[Unfit] + overlaps;
      if (!by_split) {
        log.note(fmt::format("none of the {} games passes", games));
        return;
      }
      const bool by_hash = partition_.test_from.empty();
      log.note(fmt::format(
          "none of the {} games is on the {} side{}", games,
          name_in(Partition::kSideNames, partition_.sides[i]),
          by_hash ? "; if they are one side of a split already, use --valid-share or another --seed" : ""));
    }
  }

  const Filter& filter_;
  const Partition& partition_ = filter_.partition;
  GameFormat format_;
  Exclusions exclusions_;
  std::deque<SideWriter> writers_;
  KeySet seen_;
  std::array<std::atomic<std::uint64_t>, FateCount> fates_{};
};

}  // namespace

void filter_games(const InputOptions& input, const Filter& filter, GameFormat format, const std::string& path,
                  const Log& log) {
  FilterPass(filter, format, input.threads, log).run(input, path, log);
}

std::string path_of_side(std::string path, Partition::Side side) {
  return path.replace(path.find("{}"), 2, name_in(Partition::kSideNames, side));
}

}  // namespace plypipe::select
