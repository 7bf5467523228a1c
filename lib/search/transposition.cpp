#include "search/transposition.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <climits>
#include <cstdlib>

#include "base/error.hpp"

namespace plypipe::search {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

struct Entry {
  std::uint16_t move;
  std::int16_t score, eval;
  std::uint8_t depth;  // One more than the depth, so that 0 means empty.
  std::uint8_t bound : 2, was_principal : 1, age : 5;
};

std::uint16_t check_of(PositionKey key, std::uint64_t entry) {
  return static_cast<std::uint16_t>(static_cast<std::uint64_t>(key) ^ entry * 0x9e3779b97f4a7c15 >> 48);
}

MoverValue moved_mate(MoverValue score, int plies) {
  if (score == kNoScore || !is_mate(score)) return score;
  return score > 0 ? score + plies : score - plies;
}

}  // namespace

void TranspositionTable::Free::operator()(Bucket* buckets) const { std::free(buckets); }

void TranspositionTable::resize(int megabytes) {
  const std::size_t bytes = static_cast<std::size_t>(megabytes) << 20;
  const std::size_t whole_pages = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  // The system may promise more than it has, and then kill us when the table is cleared.
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  void* memory = bytes < installed ? std::aligned_alloc(kHugePage, whole_pages) : nullptr;
  if (memory == nullptr) throw Error(fmt::format("there is no room for {} MB", megabytes));
#ifdef MADV_HUGEPAGE
  madvise(memory, whole_pages, MADV_HUGEPAGE);
#endif
  buckets_.reset(static_cast<Bucket*>(memory));
  size_ = bytes / sizeof(Bucket);
  clearings_ = UINT16_MAX;
  clear();
}

void TranspositionTable::clear() {
  if (++clearings_ == 0) std::uninitialized_value_construct_n(buckets_.get(), size_);
  age_ = 0;
}

int TranspositionTable::per_mille_full() const {
  int used = 0;
  for (std::size_t i = 0; i < 1000; ++i) {
    const auto entry = std::bit_cast<Entry>(buckets_[i / kWays].entries[i % kWays].load(kRelaxed));
    used += int{entry.depth != 0 && entry.age == age_ &&
                buckets_[i / kWays].clearings.load(kRelaxed) == clearings_};
  }
  return used;
}

TTEntry TranspositionTable::find(PositionKey key, int ply) const {
  const Bucket& ways = bucket(key);
  if (ways.clearings.load(kRelaxed) != clearings_) return {};
  for (std::size_t way = 0; way < kWays; ++way) {
    const std::uint64_t bits = ways.entries[way].load(kRelaxed);
    if (ways.checks[way].load(kRelaxed) != check_of(key, bits) || bits == 0) continue;
    const auto entry = std::bit_cast<Entry>(bits);
    return {Move::from_bits(entry.move),     moved_mate(entry.score, -ply), entry.eval, entry.depth - 1,
            static_cast<Bound>(entry.bound), entry.was_principal != 0};
  }
  return {};
}

void TranspositionTable::store(PositionKey key, int ply, const TTEntry& finding) {
  Bucket& ways = bucket(key);
  if (ways.clearings.load(kRelaxed) != clearings_) {
    for (auto& entry : ways.entries) entry.store(0, kRelaxed);
    for (auto& check : ways.checks) check.store(0, kRelaxed);
    ways.clearings.store(clearings_, kRelaxed);
  }
  Move move = finding.move;
  std::size_t victim = 0;
  int least_worth = INT_MAX;
  for (std::size_t way = 0; way < kWays; ++way) {
    const std::uint64_t bits = ways.entries[way].load(kRelaxed);
    const auto old = std::bit_cast<Entry>(bits);
    if (ways.checks[way].load(kRelaxed) == check_of(key, bits)) {
      const int margin = finding.was_principal ? 6 : 4;
      if (finding.bound != Exact && old.age == age_ && old.depth > finding.depth + margin) return;
      if (!move) move = Move::from_bits(old.move);
      victim = way;
      break;
    }
    const int worth = old.depth - 4 * static_cast<int>((age_ - old.age) % kAges);
    if (worth < least_worth) {
      least_worth = worth;
      victim = way;
    }
  }
  const auto bits = std::bit_cast<std::uint64_t>(
      Entry{move.bits(), static_cast<std::int16_t>(moved_mate(finding.score, ply)),
            static_cast<std::int16_t>(finding.eval), static_cast<std::uint8_t>(finding.depth + 1),
            finding.bound, finding.was_principal, static_cast<std::uint8_t>(age_)});
  ways.entries[victim].store(bits, kRelaxed);
  ways.checks[victim].store(check_of(key, bits), kRelaxed);
}

}  // namespace plypipe::search
