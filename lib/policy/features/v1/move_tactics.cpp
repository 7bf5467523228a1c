// What a move attacks, defends, pins and leaves hanging.

#include "chess/exchange.hpp"
#include "chess/outcome.hpp"
#include "policy/features/v1/move.hpp"

namespace plypipe::policy::v1 {
namespace {

constexpr bool slides(PieceType type) { return type >= Bishop && type <= Queen; }

}  // namespace

KingSafety::KingSafety(const Position& position, const AttackMaps& attacks, Color color)
    : pressure(std::popcount(attacks.by(color, King) & attacks.by(~color))),
      flights(std::popcount(attacks.by(color, King) & ~attacks.by(~color) & ~position.pieces(color))),
      checks(0) {
  for (const PieceType type : {Knight, Bishop, Rook, Queen})
    checks |= unsigned{attacks.checks(position, ~color, type) != 0} << (type - Knight);
  mate_looms = checks != 0 && attacks.mates(position, ~color);
}

void MoveFeaturiser::targets() {
  const AttackMaps &before = context_.attacks, &now = next_attacks_;
  const Bitboard theirs = next_.pieces(them_), ours = next_.pieces(us_) & ~bit(to_.square);
  if (has(before.by(them_) | now.by(them_), to_.square) || context_.position.is_capture(move_))
    add(kExchange(piece_, Exchange::of(exchange_gain(context_.position, move_))));

  for (const Square square : Squares(to_.reach & theirs))
    add(kAttacksDefendedAndAnew(piece_, next_.type_on(square), has(now.by(them_), square),
                                !has(from_.reach, square)));
  for (const Square square : Squares(to_.reach & ~from_.reach & ours))
    add(kDefendsAttacked(piece_, next_.type_on(square), has(now.by(them_), square)));
  for (const Square square : Squares(from_.reach & ~to_.reach & ours & (now.by(them_) | ~now.by(us_))))
    add(kAbandonsAttacked(next_.type_on(square), has(now.by(them_), square)));

  Bitboard uncovered = 0;
  for (const Square slider : Squares(ours & ~next_.pieces(Pawn) & context_.position.pieces(us_)))
    uncovered |= now.reach(slider) & ~before.reach(slider);
  for (const Square square : Squares(uncovered & theirs))
    add(kUncoversDefended(next_.type_on(square), has(now.by(them_), square)));

  // What a second move of the same piece could safely attack.
  if (piece_ != Pawn && piece_ != King) {
    const Bitboard stops = to_.reach & ~next_.pieces(us_) & now.safe_for(us_, piece_);
    const Bitboard worthwhile = ~now.by(them_) | next_.pieces(Queen) | next_.pieces(King);
    for (const Square square : Squares(theirs & worthwhile & ~to_.reach & ~from_.reach))
      if ((piece_attacks(piece_, square, next_.occupied()) & stops) != 0)
        add(kNextTargetDefended(next_.type_on(square), has(now.by(them_), square)));
  }
  for (const Color color : {us_, them_})
    add(kSpaceChange(color == them_,
                     Change::of(std::popcount(now.by(color)) - std::popcount(before.by(color)))));
}

void MoveFeaturiser::lines(const End& end) {
  const auto& [index, position, attacks, square, reach] = end;
  const Bitboard occupied = position.occupied();
  // Pins, skewers, batteries and discoveries in waiting: two pieces in a row on one of its lines.
  if (slides(piece_)) {
    const Bitboard behind = piece_attacks(piece_, square, occupied & ~reach) & ~reach;
    for (const Square far : Squares(behind & position.pieces(them_)))
      add(kLinesUp(index, view_.piece(position, first_square(between(square, far) & occupied)),
                   view_.piece(position, far)));
  }
  // The same with the piece itself in front.
  if (!has(attacks.by(them_, Bishop) | attacks.by(them_, Rook) | attacks.by(them_, Queen), square)) return;
  for (const Square enemy : Squares(position.attackers(them_, square, occupied))) {
    const PieceType type = position.type_on(enemy);
    if (!slides(type)) continue;
    const Bitboard behind = piece_attacks(type, enemy, occupied ^ bit(square)) & ~attacks.reach(enemy);
    for (const Square far : Squares(behind & position.pieces(us_)))
      add(kShields(index, piece_, position.type_on(far)));
  }
}

void MoveFeaturiser::loose_pieces() {
  const Bitboard others = next_.occupied() & ~bit(to_.square);
  const Bitboard before = (context_.attacks.loose(White) | context_.attacks.loose(Black)) & others;
  const Bitboard now = (next_attacks_.loose(White) | next_attacks_.loose(Black)) & others;
  for (const Square square : Squares(before | now))
    add(kLooseChange(view_.piece(next_, square), trend(has(before, square), has(now, square))));
}

void MoveFeaturiser::kings() {
  for (const int side : {0, 1}) {
    const Color color = side == 0 ? us_ : them_;
    const KingSafety &before = context_.kings[side], now(next_, next_attacks_, color);
    if (now.pressure + before.pressure > 0)
      add(kKingPressureAndChange(side, std::min(now.pressure, 4), trend(before.pressure, now.pressure)));
    if (now.flights != before.flights)
      add(kFlightsAndChange(side, std::min(now.flights, 3), trend(before.flights, now.flights)));
    for (unsigned type = 0; type < 4; ++type)
      if ((now.checks >> type & 1) != 0) add(kSafeCheckAndAnew(side, type, (before.checks >> type & 1) == 0));
    if (now.mate_looms) add(kMateLoomsAndAnew(side, !before.mate_looms));
    if (color == us_) continue;

    const Square king = next_.king(them_);
    const bool checks = has(next_attacks_.by(us_), king);
    if (checks) add(kCheckUncoveredAndFlights(piece_, !has(to_.reach, king), std::min(now.flights, 3)));
    const bool may_be_stuck =
        now.flights == 0 && std::popcount(next_.pieces(them_) & ~next_.pieces(Pawn)) <= 2;
    if (probed_.quiescent == search::mates_at(1) || (!checks && may_be_stuck && !has_legal_move(next_)))
      add(kMateOrStalemate(!checks));
  }
}

}  // namespace plypipe::policy::v1
