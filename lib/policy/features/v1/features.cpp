// What the model is told of a position as a whole.

#include "policy/features/v1/features.hpp"

#include "chess/exchange.hpp"
#include "policy/features/v1/families.hpp"

namespace plypipe::policy::v1 {
namespace {

using Plies = Steps<1, 2, 4, 6, 8, 10, 13, 16, 20, 25, 30, 40, 50, 60, 80, 100, 130>;
using Balance = Steps<-1500, -900, -600, -400, -250, -150, -75, -25, 25, 75, 150, 250, 400, 600, 900, 1500>;
using Amount = Steps<1, 25, 50, 100, 175, 275, 450, 700>;
using Swing = Steps<-200, -75, -25, 25, 75, 150, 300, 600>;
using Stillness = Steps<1, 2, 4, 8, 16, 32, 64>;
using Choices = Steps<2, 3, 5, 9, 15, 22, 30, 38, 46>;

constexpr Family<12, 64> kPiece{0};
constexpr Family<12> kLoose{kPiece.end()};
constexpr Family<2, 5, 9> kPieceCount{kLoose.end()};
constexpr Family<2, 2> kCastling{kPieceCount.end()};
constexpr Family<2, 2, 2> kColourMirrorCheck{kCastling.end()};
constexpr Family<Balance::kCount> kMaterial{kColourMirrorCheck.end()};
constexpr Family<Stillness::kCount> kHalfmoves{kMaterial.end()};
constexpr Family<2> kMateLooms{kHalfmoves.end()};

constexpr Family<Plies::kCount> kPly{kMateLooms.end()};
constexpr Family<6, 64> kLastArrival{kPly.end()};
constexpr Family<2, 64> kPastFrom{kLastArrival.end()};
constexpr Family<State::kPastMoves - 1, 64> kEarlierTo{kPastFrom.end()};
constexpr Family<State::kPastMoves, 6, 2> kPastPiece{kEarlierTo.end()};
constexpr Family<2, 7> kPastVictim{kPastPiece.end()};
constexpr Family<3> kRepeated{kPastVictim.end()};

constexpr Family<Balance::kCount> kBest{kRepeated.end()};
constexpr Family<Amount::kCount> kLeadOfBest{kBest.end()};
constexpr Family<Amount::kCount> kThreat{kLeadOfBest.end()};
constexpr Family<Swing::kCount> kToBeWon{kThreat.end()};
constexpr Family<2, Swing::kCount> kSwing{kToBeWon.end()};
constexpr Family<Choices::kCount> kChoices{kSwing.end()};

void describe_pieces(const Position& position, const AttackMaps& attacks, View view,
                     nn::EmbeddingBags& bags) {
  for (const Square square : Squares(position.occupied()))
    bags.add(kPiece(view.piece(position, square), view(square)));
  for (const Square square : Squares(attacks.loose(White) | attacks.loose(Black)))
    bags.add(kLoose(view.piece(position, square)));
  int material = 0;
  for (const Color color : {view.us(), view.them()}) {
    const bool theirs = color != view.us();
    for (const PieceType type : {Pawn, Knight, Bishop, Rook, Queen}) {
      const int count = std::popcount(position.pieces(color, type));
      bags.add(kPieceCount(theirs, type, std::min(count, type == Pawn ? 8 : 2)));
      material += (theirs ? -count : count) * kPieceValues[type];
    }
    for (const Wing wing : {Wing::Kingside, Wing::Queenside})
      if (position.castling_rook(color, wing) != NoSquare) bags.add(kCastling(theirs, wing));
  }
  bags.add(kMaterial(Balance::of(material)));
  bags.add(kColourMirrorCheck(view.us(), view.mirrored(), position.in_check()));
  bags.add(kHalfmoves(Stillness::of(position.halfmove_clock())));
  bags.add(kMateLooms(attacks.mates(position, view.them())));
}

void describe_past(const State& state, View view, nn::EmbeddingBags& bags) {
  if (const auto plies = state.plies_from_start()) bags.add(kPly(Plies::of(*plies)));
  for (int ago = 0; ago < State::kPastMoves && state.past(ago).move; ++ago) {
    const auto& [move, piece, victim] = state.past(ago);
    bags.add(ago == 0 ? kLastArrival(piece, view(move.to())) : kEarlierTo(ago - 1, view(move.to())));
    bags.add(kPastPiece(ago, piece, victim != NoPiece));
    if (ago >= 2) continue;
    bags.add(kPastFrom(ago, view(move.from())));
    bags.add(kPastVictim(ago, victim));
  }
  bags.add(kRepeated(std::min(state.times_seen(), 2)));
}

void describe_probe(const State& state, nn::EmbeddingBags& bags) {
  const PositionProbe& now = state.turn();
  MoverValue first = -search::kInfinite, second = first;
  for (const MoveProbe& probed : now.moves) {
    second = std::max(second, std::min(first, probed.quiescent));
    first = std::max(first, probed.quiescent);
  }
  bags.add(kBest(Balance::of(now.best)));
  bags.add(kLeadOfBest(Amount::of(first - second)));
  bags.add(kThreat(Amount::of(now.overview.threat)));
  bags.add(kToBeWon(Swing::of(now.best - now.overview.plain)));
  bags.add(kChoices(Choices::of(static_cast<int>(now.moves.size()))));
  if (!state.turn(1).moves.empty()) bags.add(kSwing(0, Swing::of(now.best + state.turn(1).best)));
  if (!state.turn(2).moves.empty()) bags.add(kSwing(1, Swing::of(now.best - state.turn(2).best)));
}

void describe(const State& state, FeatureBatch& batch) {
  const Position& position = state.position();
  const AttackMaps attacks(position);
  const View view(position);
  describe_pieces(position, attacks, view, batch.boards);
  describe_past(state, view, batch.boards);
  describe_probe(state, batch.boards);
  batch.boards.close();
  describe_moves(state, attacks, batch.moves);
  for (const MoveProbe& probed : state.turn().moves) {
    const Square from = probed.move.from(), to = probed.move.to();
    batch.squares.push_back({static_cast<std::uint16_t>(64 * position.type_on(from) + view(to)),
                             static_cast<std::uint16_t>(64 * NoPiece + view(from))});
  }
}

}  // namespace

FeatureSet features() { return {1, kChoices.end(), kReplyDirectionLengthAndCost.end(), describe}; }

}  // namespace plypipe::policy::v1
