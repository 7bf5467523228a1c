#include "select/filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>

#include "base/text.hpp"
#include "io/display.hpp"
#include "io/sorter.hpp"
#include "select/identity.hpp"
#include "select/sampler.hpp"

namespace plypipe::select {
namespace {

// Scrambled, to be independent of the shard.
bool in_portion(const Shard& portion, std::uint64_t identity) { return portion.holds(scramble(identity)); }

bool has_quotas(const Filter& filter) { return filter.quotas.per_band || filter.quotas.per_player; }

std::vector<std::unique_ptr<Stage>> stages_of(const Filter& filter) {
  std::vector<std::unique_ptr<Stage>> stages;
  if (filter.shuffle) {
    stages.push_back(ordering(
        [random = Random(filter.partition.seed)](const Outgoing&) mutable { return sort_key(random.bits()); },
        (filter.memory_mib << 20) / std::max<std::size_t>(filter.partition.sides.size(), 1),
        has_quotas(filter) ? UINT64_MAX : filter.limit.value_or(UINT64_MAX)));
  }
  if (has_quotas(filter)) stages.push_back(rationing(filter.quotas));
  if (filter.limit) stages.push_back(limiting(*filter.limit));
  if (filter.portion.count > 1)
    stages.push_back(keeping(
        [&filter](const Outgoing& game) { return in_portion(filter.portion, game.labels.identity); }));
  return stages;
}

// Chooses single games, and hands them to the outlet of their side.
class FilterPass {
 public:
  FilterPass(const Filter& filter, GameFormat format, const InputOptions& input, const Log& log)
      : filter_(filter), format_(format), exclusions_(filter.not_in, filter.overlap, input, log) {}

  void run(const InputOptions& input, const std::string& path, const Log& log) {
    if (partition_.sides.empty()) outlets_.emplace_back(stages_of(filter_), format_, path);
    for (const Partition::Side side : partition_.sides)
      outlets_.emplace_back(stages_of(filter_), format_, path_of_side(path, side));

    GameQuery query{kWholeGame};
    if (!filter_.invert) query.admit = [this](const Game& game) { return admit(game); };
    const auto emit = [this](const Verdict& verdict) {
      sampler_.add(verdict.identity, verdict);
      return !std::ranges::all_of(outlets_, &Outlet::is_full);
    };
    const auto flush = [this] {
      for (Outlet& outlet : outlets_) outlet.flush();
    };
    if (filter_.limit != 0)
      map_games<Verdict>(
          input, query,
          {[this](const Game& game, Verdict& verdict, Job) { judge(game, verdict); }, emit, flush}, log);
    sampler_.settle();
    refuse_wrong_results();
    for (Outlet& outlet : outlets_) outlet.finish(filter_.shuffle ? input.threads : 1, log);
    explain(log);
  }

 private:
  enum Fate { Kept, Unfit, Overlaps, OtherSide, FateCount };

  struct Verdict {
    Fate fate;      // If it is in the sample.
    bool compared;  // With the exclusions.
    Partition::Placement placement;
    std::uint64_t identity, duplicate_key;
    Outgoing::Labels labels;
    std::string record;  // Empty if it cannot be written.
  };

  // Copies must share a shard, and one on another side of the split must be seen too, or each would keep one.
  bool dedupes_moves() const { return filter_.dedupe == Filter::Dedupe::ByMoves; }

  // Where no stage needs the games of other portions, they can go at once.
  bool in_own_part(std::uint64_t identity) const {
    const bool stands_alone = !filter_.invert && !has_quotas(filter_) && !filter_.limit;
    return dedupes_moves() ||
           (partition_.shard.holds(identity) && (!stands_alone || in_portion(filter_.portion, identity)));
  }

  bool admit(const Game& game) {
    const auto is_drawn = [&] {
      if (game.id.empty()) return true;
      const std::uint64_t identity = identity_of(game);
      return in_own_part(identity) && (partition_.sample == 1 || sampler_.needs(identity));
    };
    const bool fits = filter_.criteria.tags_allow(game) && is_drawn();
    const auto is_elsewhere = [&] {
      const auto [place, draw] = partition_.placement_of(game);
      if (!place && draw) draws_.add(*draw);
      return !place;
    };
    const bool elsewhere = fits && !dedupes_moves() && partition_.places_by_tags(game) && is_elsewhere();
    if (!fits || elsewhere) fates_[fits ? OtherSide : Unfit].fetch_add(1, std::memory_order_relaxed);
    return fits && !elsewhere;
  }

  void judge(const Game& game, Verdict& verdict) const {
    verdict.identity = identity_of(game);
    verdict.placement = partition_.placement_of(game);
    // The moves count even where there is an id: two files may both number their games from 1.
    if (filter_.dedupe != Filter::Dedupe::No)
      verdict.duplicate_key = play_key(game) + (dedupes_moves() ? 0 : scramble(verdict.identity));
    const bool fits = (!filter_.invert || filter_.criteria.tags_allow(game)) &&
                      filter_.criteria.moves_allow(game) && in_own_part(verdict.identity) &&
                      (!dedupes_moves() || partition_.shard.holds(verdict.duplicate_key));
    const auto overlaps = fits && verdict.placement.place ? exclusions_.holds(game) : std::nullopt;
    verdict.compared = overlaps.has_value();
    verdict.fate = !fits ? Unfit : !verdict.placement.place ? OtherSide : overlaps == true ? Overlaps : Kept;

    const bool samples = partition_.sample < 1;
    const bool may_be_written =
        filter_.invert ? verdict.fate != Kept || samples
                       : verdict.fate == Kept &&
                             (!samples || partition_.sample_draw(verdict.identity) < partition_.sample);
    verdict.record.clear();
    if (const auto labels = may_be_written ? filter_.quotas.labels_of(game) : std::nullopt) {
      verdict.labels = *labels;
      append_game(verdict.record, game, format_);
    }
  }

  void take(const Verdict& verdict, bool in_sample) {
    const Fate fate = in_sample ? verdict.fate : Unfit;
    fates_[fate].fetch_add(1, std::memory_order_relaxed);
    uncompared_ += fate == Kept && !verdict.compared;
    if (verdict.placement.draw) draws_.add(*verdict.placement.draw);

    const bool wanted = (fate == Kept) != filter_.invert && !verdict.record.empty();
    const bool counts_as_seen = wanted || (dedupes_moves() && fate == (filter_.invert ? Kept : OtherSide));
    const bool is_new =
        filter_.dedupe == Filter::Dedupe::No || !counts_as_seen || seen_.insert(verdict.duplicate_key);
    if (wanted && is_new)
      outlets_[filter_.invert ? 0 : verdict.placement.place.value_or(0)].add(
          {verdict.record, {}, verdict.labels});
  }

  void refuse_wrong_results() const {
    if (uncompared_ > 0 && uncompared_ == fates_[Kept] + fates_[Overlaps])
      throw Error(fmt::format("no game has {}, so none could be compared with {}; see --not-in-by",
                              exclusions_.what_is_compared(), join(filter_.not_in, ", ")));
    if (!partition_.seed_is_chosen && draws_.are_of_one_side())
      throw Error(
          "these games are one side of a split already, so the shares would be wrong; give --seed 2 to split "
          "them anew, or --seed 1 to keep their sides, or make three sides at once with --valid-share");
  }

  void explain(const Log& log) const {
    const std::uint64_t overlaps = fates_[Overlaps], compared = overlaps + fates_[Kept] - uncompared_,
                        games = overlaps + fates_[Kept] + fates_[Unfit] + fates_[OtherSide];
    if (!filter_.not_in.empty())
      log.note(fmt::format(
          "{} of {} games overlap with {}{}", overlaps, compared, join(filter_.not_in, ", "),
          uncompared_ > 0 ? fmt::format(", and {} more could not be compared", uncompared_) : ""));
    if (const auto share = draws_.odd_test_share(); share && partition_.split_by == Partition::Unit::Game)
      log.note(fmt::format(
          "{} of the games fall on the test side: they were split before, or many have the same moves "
          "and so share a side; see --split-by",
          percent(*share)));
    for (std::size_t i = 0; i < outlets_.size() && games > 0 && filter_.portion.count == 1; ++i) {
      if (outlets_[i].written() > 0) continue;
      const bool by_split = !partition_.sides.empty() && !filter_.invert && games > fates_[Unfit] + overlaps;
      if (!by_split) return log.note(fmt::format("none of the {} games passes", games));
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
  Sampler<Verdict> sampler_{partition_,
                            [this](const Verdict& verdict, bool in_sample) { take(verdict, in_sample); }};
  SplitDraws draws_{partition_};
  KeySet seen_;
  std::deque<Outlet> outlets_;
  std::array<std::atomic<std::uint64_t>, FateCount> fates_{};
  std::uint64_t uncompared_ = 0;
};

}  // namespace

void filter_games(const InputOptions& input, const Filter& filter, GameFormat format, const std::string& path,
                  const Log& log) {
  FilterPass(filter, format, input, log).run(input, path, log);
}

std::string path_of_side(std::string path, Partition::Side side) {
  const std::size_t place = path.find("{}");
  return place == std::string::npos ? path : path.replace(place, 2, name_in(Partition::kSideNames, side));
}

}  // namespace plypipe::select
