#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "chess/position.hpp"
#include "search/score.hpp"

namespace plypipe::search {

// A running sum that stays within kLimit, as each addition first forgets a share of the past.
class HistoryEntry {
 public:
  static constexpr int kLimit = 16384;

  int value() const { return value_; }
  void add(int bonus) {
    value_ = static_cast<std::int16_t>(value_ + bonus - value_ * std::abs(bonus) / kLimit);
  }

 private:
  std::int16_t value_ = 0;
};

// One T for each piece and target square.
template <class T>
class ByMove {
 public:
  T& of(const Position& position, Move move) {
    return cells_[6 * position.mover() + position.type_on(move.from())][move.to()];
  }

 private:
  std::array<std::array<T, 64>, 12> cells_{};
};

// How well each move did some plies after one particular move.
using Continuation = ByMove<HistoryEntry>;

// What the tally of a quiet move depends on, beside the move.
struct QuietContext {
  Bitboard threatened = 0;                       // The squares that the opponent attacks.
  std::array<Continuation*, 3> continuations{};  // Of the moves 1, 2 and 4 plies ago.
};

// How often moves have proved best so far, for ordering, pruning and reducing them.
class MoveHistory {
 public:
  int quiet(const Position& position, const QuietContext& context, Move move) {
    int sum = main(position, context, move).value();
    for (Continuation* earlier : context.continuations) sum += earlier->of(position, move).value();
    return sum;
  }

  void reward_quiet(const Position& position, const QuietContext& context, Move move, int bonus) {
    main(position, context, move).add(bonus);
    for (Continuation* earlier : context.continuations)
      if (earlier != &after_no_move_) earlier->of(position, move).add(bonus);
  }

  HistoryEntry& noisy(const Position& position, Move move) {
    return captures_.of(position, move)[position.type_on(move.to())];
  }

  Continuation* after(const Position& position, Move move) {
    return move ? &continuations_[position.is_capture(move)].of(position, move) : &after_no_move_;
  }

 private:
  HistoryEntry& main(const Position& position, const QuietContext& context, Move move) {
    const int danger = 2 * has(context.threatened, move.from()) + has(context.threatened, move.to());
    return main_[position.mover()][danger][64 * move.from() + move.to()];
  }

  std::array<std::array<std::array<HistoryEntry, 64 * 64>, 4>, 2> main_{};
  ByMove<std::array<HistoryEntry, 7>> captures_;
  std::array<ByMove<Continuation>, 2> continuations_;
  Continuation after_no_move_;
};

// How far searches have ended from the evaluation, in positions with the same pawns or the same pieces.
class CorrectionHistory {
 public:
  // The tallies that concern one position.
  struct Entry {
    std::array<HistoryEntry*, 3> tallies;

    void prefetch() const {
      for (const HistoryEntry* tally : tallies) __builtin_prefetch(tally);
    }

    MoverValue correction() const {
      int sum = 0;
      for (const HistoryEntry* tally : tallies) sum += tally->value();
      return sum / 256;
    }

    void learn(MoverValue error, int depth) const {
      const int bonus = std::clamp(2 * error * depth, -HistoryEntry::kLimit / 4, HistoryEntry::kLimit / 4);
      for (HistoryEntry* tally : tallies) tally->add(bonus);
    }
  };

  Entry entry(const Position& position) {
    const auto pieces = [&](Color color) {
      return index(position.pieces(color) & ~position.pieces(Pawn), position.pieces(color, King));
    };
    auto& tables = tables_[position.mover()];
    return {&tables[0][index(position.pieces(White, Pawn), position.pieces(Black, Pawn))],
            &tables[1][pieces(White)], &tables[2][pieces(Black)]};
  }

 private:
  static constexpr int kIndexBits = 14;

  static std::size_t index(Bitboard a, Bitboard b) {
    const std::uint64_t mixed = a * 0x9e3779b97f4a7c15 + b * 0xbf58476d1ce4e5b9;
    return (mixed ^ mixed >> 32) * 0x94d049bb133111eb >> (64 - kIndexBits);
  }

  std::array<std::array<std::array<HistoryEntry, 1 << kIndexBits>, 3>, 2> tables_{};
};

}  // namespace plypipe::search
