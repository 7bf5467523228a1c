#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include "chess/history.hpp"
#include "search/score.hpp"

namespace plypipe::search {

enum Bound : std::uint8_t { NoBound, Upper, Lower, Exact };

// What an earlier search found out about a position. Another position's entry can pass for it by chance,
// so the move may be impossible.
struct TTEntry {
  Move move{};
  MoverValue score = kNoScore;
  MoverValue eval = kNoScore;  // Before corrections.
  int depth = 0;
  Bound bound = NoBound;
  bool was_principal = false;

  // Whether the true score is known to lie on the same side of `threshold` as this one.
  bool settles(MoverValue threshold) const { return (bound & (score >= threshold ? Lower : Upper)) != 0; }
};

// Shared by all search threads without locks. An entry torn by two writers fails its check and is a miss.
class TranspositionTable {
 public:
  explicit TranspositionTable(int megabytes) { resize(megabytes); }

  void resize(int megabytes);  // Throws Error, and then keeps the old table.
  void clear();                // At once, whatever the size.
  void begin_search() { age_ = (age_ + 1) % kAges; }
  int per_mille_full() const;

  void prefetch(PositionKey key) const { __builtin_prefetch(&bucket(key)); }
  // Mates are stored as seen from the position, so both calls need its distance from the root.
  TTEntry find(PositionKey key, int ply) const;
  void store(PositionKey key, int ply, const TTEntry& finding);

 private:
  static constexpr unsigned kAges = 32;
  static constexpr std::size_t kWays = 3;

  struct alignas(32) Bucket {
    std::array<std::atomic<std::uint64_t>, kWays> entries;
    std::array<std::atomic<std::uint16_t>, kWays> checks;
    std::atomic<std::uint16_t> clearings;  // It counts as empty unless this is the table's number.
  };
  struct Free {
    void operator()(Bucket* buckets) const;
  };

  Bucket& bucket(PositionKey key) const {
    return buckets_[(static_cast<std::uint64_t>(key) >> 32) * size_ >> 32];
  }

  std::unique_ptr<Bucket[], Free> buckets_;
  std::uint64_t size_ = 0;
  unsigned age_ = 0;
  std::uint16_t clearings_ = 0;
};

}  // namespace plypipe::search
