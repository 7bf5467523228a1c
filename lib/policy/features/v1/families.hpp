#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>

#include "chess/position.hpp"
#include "nn/bags.hpp"

namespace plypipe::policy::v1 {

// The means by which features are defined. Stored models depend on every feature's number and meaning.

// A feature for each combination of some small categories, numbered from `first`.
template <int... kSizes>
struct Family {
  int first;

  constexpr int end() const { return first + (kSizes * ...); }

  template <class... Values>
  constexpr nn::EmbeddingBags::Id operator()(Values... values) const {
    int index = 0;
    ((index = index * kSizes + static_cast<int>(values)), ...);
    return static_cast<nn::EmbeddingBags::Id>(first + index);
  }
};

// Turns a number into a category: how many of the edges it reaches.
template <int... kEdges>
struct Steps {
  static constexpr int kCount = sizeof...(kEdges) + 1;

  static constexpr int of(int value) { return (int{value >= kEdges} + ...); }
};

// The board as the mover sees it: from their side, with their king on the right half.
class View {
 public:
  explicit View(const Position& position)
      : us_(position.mover()), flip_((us_ == Black ? 56 : 0) | (file_of(position.king(us_)) < 4 ? 7 : 0)) {}

  Color us() const { return us_; }
  Color them() const { return ~us_; }
  bool mirrored() const { return (flip_ & 7) != 0; }
  Square operator()(Square square) const { return static_cast<Square>(square ^ flip_); }
  // 0 to 5 are the mover's pieces, and 6 to 11 the opponent's.
  int piece(const Position& position, Square square) const {
    return position.type_on(square) + (position.color_on(square) == us_ ? 0 : 6);
  }
  // Where `to` lies from `from`, as one of (2 * radius + 1)^2 cells; what is further counts as the rim.
  int offset(Square from, Square to, int radius) const {
    const Square a = (*this)(from), b = (*this)(to);
    const auto cell = [radius](int difference) { return std::clamp(difference, -radius, radius) + radius; };
    return cell(rank_of(b) - rank_of(a)) * (2 * radius + 1) + cell(file_of(b) - file_of(a));
  }

 private:
  Color us_;
  int flip_;
};

inline int king_steps(Square a, Square b) {
  return std::max(std::abs(file_of(a) - file_of(b)), std::abs(rank_of(a) - rank_of(b)));
}

// From 0 with no pieces but kings and pawns, to 3 with nearly all.
inline int phase_of(const Position& position) {
  return Steps<3, 7, 11>::of(
      std::popcount(position.occupied() & ~position.pieces(Pawn) & ~position.pieces(King)));
}

// What the model can be told of a move. A category of 6 is the moving piece, unless a comment says more.

using Exchange = Steps<-650, -350, -250, -150, -50, 50, 150, 250, 450>;
using Mobility = Steps<1, 2, 3, 5, 7, 10>;
using Change = Steps<-6, -3, -1, 0, 1, 2, 4, 7>;
using Age = Steps<2, 4, 6, 10, 16, 28>;
using Loss = Steps<1, 8, 16, 25, 35, 47, 60, 75, 95, 120, 150, 190, 240, 300, 400, 550, 800, 1200, 10000>;
using RoughLoss = Steps<1, 30, 80, 200, 450>;
using PerMilleLoss = Steps<2, 6, 12, 20, 35, 55, 85, 130, 200, 300, 450>;
using Gain = Steps<-400, -200, -120, -80, -55, -35, -20, -8, 4, 16, 30, 50, 80, 130, 220, 350, 550, 850>;
using Rank = Steps<1, 2, 3, 4, 6, 8, 12, 18>;

// The step itself.
inline constexpr Family<6, 64> kFrom{0};
inline constexpr Family<6, 64> kTo{kFrom.end()};
inline constexpr Family<6, 3, 8> kDirectionAndLength{kTo.end()};
inline constexpr Family<6, 7, 2> kVictimAndItsDefence{kDirectionAndLength.end()};
inline constexpr Family<7> kSpecial{kVictimAndItsDefence.end()};  // Promotions, en passant, castlings.
inline constexpr Family<6, 4, 2> kPhaseAndLostCastling{kSpecial.end()};

// The piece's place, before and after.
inline constexpr Family<2, 6, 7, 3> kAttackerAndDefenders{kPhaseAndLostCastling.end()};
inline constexpr Family<2, 7, 3> kDefenderAndAttackers{kAttackerAndDefenders.end()};
inline constexpr Family<2, 6, Mobility::kCount> kMobility{kDefenderAndAttackers.end()};
inline constexpr Family<2, 6, 16> kPawnsAround{kMobility.end()};
inline constexpr Family<6, 2, 2> kKickedAndOutpost{kPawnsAround.end()};
inline constexpr Family<3, 9, 12> kNeighbour{kKickedAndOutpost.end()};  // Of a pawn, a piece or a king.
inline constexpr Family<25, 4> kNearPawnOrKnight{kNeighbour.end()};
inline constexpr Family<2, 6, 8, 3> kKingDistanceAndApproach{kNearPawnOrKnight.end()};
inline constexpr Family<2, 49> kKingOffset{kKingDistanceAndApproach.end()};
inline constexpr Family<8, 2, 2> kPassedPawnRankFreeAndUnstoppable{kKingOffset.end()};
inline constexpr Family<2, 8, 3> kPawnDistanceAndApproach{kPassedPawnRankFreeAndUnstoppable.end()};

// What it does to other pieces.
inline constexpr Family<6, Exchange::kCount> kExchange{kPawnDistanceAndApproach.end()};
inline constexpr Family<6, 6, 2, 2> kAttacksDefendedAndAnew{kExchange.end()};
inline constexpr Family<6, 6, 2> kDefendsAttacked{kAttacksDefendedAndAnew.end()};
inline constexpr Family<6, 2> kAbandonsAttacked{kDefendsAttacked.end()};
inline constexpr Family<6, 2> kUncoversDefended{kAbandonsAttacked.end()};
inline constexpr Family<2, 12, 12> kLinesUp{kUncoversDefended.end()};  // Before or after; front; behind.
inline constexpr Family<2, 6, 6> kShields{kLinesUp.end()};             // Before or after; piece; behind.
inline constexpr Family<12, 3> kLooseChange{kShields.end()};
inline constexpr Family<6, 2> kNextTargetDefended{kLooseChange.end()};
inline constexpr Family<2, Change::kCount> kSpaceChange{kNextTargetDefended.end()};

// The kings.
inline constexpr Family<6, 2, 4> kCheckUncoveredAndFlights{kSpaceChange.end()};
inline constexpr Family<2, 5, 3> kKingPressureAndChange{kCheckUncoveredAndFlights.end()};
inline constexpr Family<2, 4, 3> kFlightsAndChange{kKingPressureAndChange.end()};
inline constexpr Family<2, 4, 2> kSafeCheckAndAnew{kFlightsAndChange.end()};
inline constexpr Family<2, 2> kMateLoomsAndAnew{kSafeCheckAndAnew.end()};
inline constexpr Family<2> kMateOrStalemate{kMateLoomsAndAnew.end()};

// The moves before.
inline constexpr Family<6, Age::kCount + 2> kAge{kMateOrStalemate.end()};
inline constexpr Family<2, 49> kOffsetFromPast{kAge.end()};
inline constexpr Family<2, 6, 5> kStartFromPast{kOffsetFromPast.end()};
inline constexpr Family<4, 32> kTiesToPast{kStartFromPast.end()};
inline constexpr Family<6, 7> kTakesLastMover{kTiesToPast.end()};
inline constexpr Family<6, 6> kAfterOwnPiece{kTakesLastMover.end()};
inline constexpr Family<RoughLoss::kCount + 1, RoughLoss::kCount> kLossThenAndNow{kAfterOwnPiece.end()};
inline constexpr Family<Gain::kCount> kGainSinceThen{kLossThenAndNow.end()};
inline constexpr Family<2> kRepeats{kGainSinceThen.end()};

// The probe.
inline constexpr Family<Loss::kCount> kLoss{kRepeats.end()};
inline constexpr Family<PerMilleLoss::kCount> kLossOfChances{kLoss.end()};
inline constexpr Family<Rank::kCount> kRank{kLossOfChances.end()};
inline constexpr Family<2, Gain::kCount> kPlainAndSettledGain{kRank.end()};
inline constexpr Family<6, 7, 2> kReplyVictimAndOnTarget{kPlainAndSettledGain.end()};
inline constexpr Family<3, 4, RoughLoss::kCount> kReplyDirectionLengthAndCost{kReplyVictimAndOnTarget.end()};

}  // namespace plypipe::policy::v1
