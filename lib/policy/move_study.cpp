#include "policy/move_study.hpp"

#include "policy/observations.hpp"

namespace plypipe::policy {

const std::size_t kMoveFeatures = kReplyDirectionLengthAndCost.end();

void describe_moves(const Scene& scene, const Control& control, Bags& bags) {
  const Outset outset(scene, control);
  for (const Glimpse& glimpse : scene.turn().moves) MoveStudy(outset, glimpse, bags).describe();
}

Outset::Outset(const Scene& of, const Control& its_control)
    : scene(of),
      control(its_control),
      kings{KingSafety(position, control, view.us()), KingSafety(position, control, view.them())} {
  for (int ago = 0; ago < Scene::kPastMoves; ++ago) {
    const Square square = scene.past(ago).move.to();
    const PieceType type = position.type_on(square);
    past_reach[ago] =
        type > Pawn && type <= King ? control.reach(square) : pawn_attacks(position.color_on(square), square);
  }
  scores.reserve(scene.turn().moves.size());
  for (const Glimpse& glimpse : scene.turn().moves)
    scores.push_back(static_cast<std::int16_t>(glimpse.settled));
}

MoveStudy::MoveStudy(const Outset& outset, const Glimpse& glimpse, Bags& bags)
    : outset_(outset),
      glimpse_(glimpse),
      bags_(bags),
      from_(end(0, outset.position, outset.control, move_.from())),
      to_(end(1, next_, next_control_, move_.kind() == Move::Castling ? castled_king(move_) : move_.to())) {}

MoveStudy::End MoveStudy::end(int index, const Position& position, const Control& control,
                              Square square) const {
  const bool is_pawn = position.type_on(square) == Pawn;
  return {index, position, control, square, is_pawn ? pawn_attacks(us_, square) : control.reach(square)};
}

int MoveStudy::direction(Square from, Square to) const {
  return trend(rank_of(view_(from)), rank_of(view_(to)));
}

void MoveStudy::describe() {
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
  glance();
  bags_.close();
}

void MoveStudy::past() {
  const Scene& scene = outset_.scene;
  const auto age = scene.plies_since_arrival(from_.square);
  add(kAge(piece_, age ? Age::of(*age) : Age::kCount + int{scene.plies_from_start().has_value()}));

  for (int ago = 0; ago < Scene::kPastMoves && scene.past(ago).move; ++ago) {
    const Square left = scene.past(ago).move.from(), reached = scene.past(ago).move.to();
    const Bitboard its_reach = outset_.past_reach[ago];
    const int ties = int{to_.square == left} | int{has(to_.reach, reached)} << 1 |
                     int{has(its_reach, from_.square)} << 2 | int{has(its_reach, to_.square)} << 3 |
                     int{has(between(from_.square, to_.square), left)} << 4;
    if (ties != 0) add(kTiesToPast(ago, ties));
    if (ago >= 2) continue;
    add(kOffsetFromPast(ago, view_.offset(reached, to_.square, 3)));
    add(kStartFromPast(ago, piece_, std::min(king_steps(reached, from_.square), 4)));
    if (ago == 0 && reached == to_.square) add(kTakesLastMover(piece_, scene.past(0).victim));
    if (ago == 1) add(kAfterOwnPiece(piece_, scene.past(1).piece));
  }

  // A good move that was passed over last turn has probably still not been seen.
  if (const Turn& then = scene.turn(2); !then.moves.empty()) {
    const Glimpse* same = then.find(move_);
    add(kLossThenAndNow(same != nullptr ? RoughLoss::of(then.best - same->settled) : RoughLoss::kCount,
                        RoughLoss::of(scene.turn().best - glimpse_.settled)));
    if (same != nullptr)
      add(kGainSinceThen(Gain::of((glimpse_.settled - scene.turn().overview.plain) -
                                  (same->settled - then.overview.plain))));
  }
  if (const int times = scene.times_seen(next_); times > 0) add(kRepeats(times > 1));
}

void MoveStudy::glance() {
  const Turn& turn = outset_.scene.turn();
  std::int16_t better = 0;
  for (const std::int16_t other : outset_.scores)
    better =
        static_cast<std::int16_t>(better + (other > static_cast<std::int16_t>(glimpse_.settled) ? 1 : 0));
  add(kRank(Rank::of(better)));
  add(kLoss(Loss::of(turn.best - glimpse_.settled)));
  add(kLossOfChances(
      PerMilleLoss::of(static_cast<int>(1000 * (outset_.best_chances - expected_score(glimpse_.settled))))));
  add(kPlainAndSettledGain(0, Gain::of(glimpse_.plain - turn.overview.plain)));
  add(kPlainAndSettledGain(1, Gain::of(glimpse_.settled - turn.overview.plain)));

  // People overlook long and backward captures.
  const Move reply = glimpse_.reply;
  if (!reply) return;
  add(kReplyVictimAndOnTarget(next_.type_on(reply.from()), next_.type_on(reply.to()),
                              reply.to() == to_.square));
  add(kReplyDirectionLengthAndCost(direction(reply.from(), reply.to()),
                                   Steps<2, 3, 5>::of(king_steps(reply.from(), reply.to())),
                                   RoughLoss::of(glimpse_.plain - glimpse_.settled)));
}

}  // namespace plypipe::policy
