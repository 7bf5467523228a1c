#include "policy/features/v1/move.hpp"

#include "policy/features/v1/features.hpp"

namespace plypipe::policy::v1 {

void describe_moves(const State& state, const AttackMaps& attacks, nn::EmbeddingBags& bags) {
  const FeatureContext context(state, attacks);
  for (const MoveProbe& probed : state.turn().moves) MoveFeaturiser(context, probed, bags).describe();
}

FeatureContext::FeatureContext(const State& of, const AttackMaps& its_attacks)
    : state(of),
      attacks(its_attacks),
      kings{KingSafety(position, attacks, view.us()), KingSafety(position, attacks, view.them())} {
  for (int ago = 0; ago < State::kPastMoves; ++ago) {
    const Square square = state.past(ago).move.to();
    const PieceType type = position.type_on(square);
    past_reach[ago] =
        type > Pawn && type <= King ? attacks.reach(square) : pawn_attacks(position.color_on(square), square);
  }
  scores.reserve(state.turn().moves.size());
  for (const MoveProbe& probed : state.turn().moves)
    scores.push_back(static_cast<std::int16_t>(probed.quiescent));
}

MoveFeaturiser::MoveFeaturiser(const FeatureContext& context, const MoveProbe& probed,
                               nn::EmbeddingBags& bags)
    : context_(context),
      probed_(probed),
      bags_(bags),
      from_(end(0, context.position, context.attacks, move_.from())),
      to_(end(1, next_, next_attacks_, move_.kind() == Move::Castling ? castled_king(move_) : move_.to())) {}

MoveFeaturiser::End MoveFeaturiser::end(int index, const Position& position, const AttackMaps& attacks,
                                        Square square) const {
  const bool is_pawn = position.type_on(square) == Pawn;
  return {index, position, attacks, square, is_pawn ? pawn_attacks(us_, square) : attacks.reach(square)};
}

int MoveFeaturiser::direction(Square from, Square to) const {
  return trend(rank_of(view_(from)), rank_of(view_(to)));
}

void MoveFeaturiser::describe() {
  step();
  for (const End& end : {from_, to_}) {
    footing(end);
    lines(end);
  }
  surroundings();
  pawn_play();
  targets();
  loose_pieces();
  kings();
  past();
  probe_scores();
  bags_.close();
}

void MoveFeaturiser::past() {
  const State& state = context_.state;
  const auto age = state.plies_since_arrival(from_.square);
  add(kAge(piece_, age ? Age::of(*age) : Age::kCount + int{state.plies_from_start().has_value()}));

  for (int ago = 0; ago < State::kPastMoves && state.past(ago).move; ++ago) {
    const Square left = state.past(ago).move.from(), reached = state.past(ago).move.to();
    const Bitboard its_reach = context_.past_reach[ago];
    const int ties = int{to_.square == left} | int{has(to_.reach, reached)} << 1 |
                     int{has(its_reach, from_.square)} << 2 | int{has(its_reach, to_.square)} << 3 |
                     int{has(between(from_.square, to_.square), left)} << 4;
    if (ties != 0) add(kTiesToPast(ago, ties));
    if (ago >= 2) continue;
    add(kOffsetFromPast(ago, view_.offset(reached, to_.square, 3)));
    add(kStartFromPast(ago, piece_, std::min(king_steps(reached, from_.square), 4)));
    if (ago == 0 && reached == to_.square) add(kTakesLastMover(piece_, state.past(0).victim));
    if (ago == 1) add(kAfterOwnPiece(piece_, state.past(1).piece));
  }

  // A good move that was passed over last turn has probably still not been seen.
  if (const PositionProbe& then = state.turn(2); !then.moves.empty()) {
    const MoveProbe* same = then.find(move_);
    add(kLossThenAndNow(same != nullptr ? RoughLoss::of(then.best - same->quiescent) : RoughLoss::kCount,
                        RoughLoss::of(state.turn().best - probed_.quiescent)));
    if (same != nullptr)
      add(kGainSinceThen(Gain::of((probed_.quiescent - state.turn().overview.plain) -
                                  (same->quiescent - then.overview.plain))));
  }
  if (const int times = state.times_seen(next_); times > 0) add(kRepeats(times > 1));
}

void MoveFeaturiser::probe_scores() {
  const PositionProbe& turn = context_.state.turn();
  std::int16_t better = 0;
  for (const std::int16_t other : context_.scores)
    better =
        static_cast<std::int16_t>(better + (other > static_cast<std::int16_t>(probed_.quiescent) ? 1 : 0));
  add(kRank(Rank::of(better)));
  add(kLoss(Loss::of(turn.best - probed_.quiescent)));
  add(kLossOfChances(PerMilleLoss::of(
      static_cast<int>(1000 * (context_.best_chances - expected_score(probed_.quiescent))))));
  add(kPlainAndSettledGain(0, Gain::of(probed_.plain - turn.overview.plain)));
  add(kPlainAndSettledGain(1, Gain::of(probed_.quiescent - turn.overview.plain)));

  // People overlook long and backward captures.
  const Move reply = probed_.reply;
  if (!reply) return;
  add(kReplyVictimAndOnTarget(next_.type_on(reply.from()), next_.type_on(reply.to()),
                              reply.to() == to_.square));
  add(kReplyDirectionLengthAndCost(direction(reply.from(), reply.to()),
                                   Steps<2, 3, 5>::of(king_steps(reply.from(), reply.to())),
                                   RoughLoss::of(probed_.plain - probed_.quiescent)));
}

}  // namespace plypipe::policy::v1
