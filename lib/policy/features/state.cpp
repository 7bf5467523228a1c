#include "policy/features/state.hpp"

#include <algorithm>
#include <utility>

#include "chess/exchange.hpp"
#include "chess/movegen.hpp"
#include "value/examples.hpp"

namespace plypipe::policy {
namespace {

using search::kInfinite;

constexpr MoverValue kMostValue = 3000;
constexpr MoverValue kSurprise = 150;  // How far a capture may gain more than the material that it takes.

// Captures and promotions that do not lose material, largest victim first and then smallest taker.
class GoodCaptures {
 public:
  explicit GoodCaptures(const Position& position) : position_(position) {
    add_noisy_moves(position, moves_);
    for (std::size_t i = 0; i < moves_.size(); ++i) {
      const Move move = moves_[i];
      won_[i] = move.kind() == Move::Normal ? kPieceValues[position.type_on(move.to())]
                                            : material_won(position, move);
    }
  }

  // No move when none is left that takes at least so much.
  Move next(int least_won) {
    while (taken_ < moves_.size()) {
      std::size_t best = taken_;
      for (std::size_t i = taken_ + 1; i < moves_.size(); ++i)
        if (merit(i) > merit(best)) best = i;
      const Move move = std::exchange(moves_[best], moves_[taken_]);
      const int won = std::exchange(won_[best], won_[taken_]);
      ++taken_;
      if (won < least_won) break;
      const bool underpromotes = move.promotion() != NoPiece && move.promotion() != Queen;
      if (!underpromotes && exchange_reaches(position_, move, 0) && position_.keeps_king_safe(move))
        return move;
    }
    return {};
  }

 private:
  int merit(std::size_t i) const { return won_[i] - position_.type_on(moves_[i].from()); }

  const Position& position_;
  MoveList moves_;
  std::array<int, MoveList::kCapacity> won_;
  std::size_t taken_ = 0;
};

}  // namespace

float expected_score(MoverValue score) {
  return value::sigmoid(static_cast<float>(std::clamp(score, -kMostValue, kMostValue)) /
                        value::Network::kCentipawnsPerLogit);
}

QuiescenceProbe::Overview QuiescenceProbe::probe(const Position& position, std::vector<MoveProbe>& moves) {
  line_[0] = position;
  network_.set(0, line_[0]);
  moves.clear();
  for (const Move move : legal_moves(position)) moves.push_back(probed(move));
  Overview overview{.plain = evaluate(0)};
  if (!position.in_check()) {
    const MoveProbe pass = probed(Move{});
    overview.threat = pass.plain - pass.quiescent;
  }
  return overview;
}

SecondLook QuiescenceProbe::look_again(const Position& position, const MoveProbe& probed) {
  line_[0] = position;
  network_.set(0, line_[0]);
  play(0, probed.move);
  const MoveList replies = legal_moves(line_[1]);
  if (replies.empty()) return {.score = line_[1].in_check() ? probed.quiescent : 0};
  Move best_reply{};
  MoverValue best = -kInfinite;
  const auto consider = [&](Move reply) {
    if (const MoverValue score = reply_score(1, reply, best, kInfinite); score > best) {
      best = score;
      best_reply = reply;
    }
  };
  if (probed.reply) consider(probed.reply);
  for (const Move reply : replies)
    if (reply != probed.reply) consider(reply);
  return {best_reply, -best};
}

MoveProbe QuiescenceProbe::probed(Move move) {
  play(0, move);
  MoveProbe result{.move = move, .reply = {}, .plain = -evaluate(1)};
  result.quiescent =
      -(line_[1].in_check() ? answer_check(1, -search::kInfinite, search::kInfinite, result.reply)
                            : quiesce(1, -search::kInfinite, search::kInfinite, -result.plain, result.reply));
  return result;
}

void QuiescenceProbe::play(int ply, Move move) {
  Position& next = line_[ply + 1] = line_[ply];
  if (move) {
    next.play(move);
  } else {
    next.pass();
  }
  network_.set(ply + 1, next);
}

MoverValue QuiescenceProbe::evaluate(int ply) {
  return std::clamp(network_.centipawns_for_mover(ply), -kMostValue, kMostValue);
}

MoverValue QuiescenceProbe::reply_score(int ply, Move move, MoverValue alpha, MoverValue beta) {
  play(ply, move);
  if (ply + 1 == kDeepest) return -evaluate(ply + 1);
  Move unused{};
  if (line_[ply + 1].in_check()) return -answer_check(ply + 1, -beta, -alpha, unused);
  return -quiesce(ply + 1, -beta, -alpha, evaluate(ply + 1), unused);
}

MoverValue QuiescenceProbe::quiesce(int ply, MoverValue alpha, MoverValue beta, MoverValue standing,
                                    Move& best_move) {
  if (standing >= beta) return standing;
  MoverValue best = standing;
  GoodCaptures captures(line_[ply]);
  for (int tries = ply <= 2 ? 2 : 1; tries > 0 && best < beta; --tries) {
    alpha = std::max(alpha, best);
    const Move move = captures.next(alpha - standing - kSurprise);
    if (!move) break;
    const MoverValue score = reply_score(ply, move, alpha, beta);
    if (score <= best) continue;
    best = score;
    best_move = move;
  }
  return best;
}

// Tries several answers to the check of the move itself, and to later checks only two, captures first.
MoverValue QuiescenceProbe::answer_check(int ply, MoverValue alpha, MoverValue beta, Move& best_move) {
  MoveList moves;
  add_noisy_moves(line_[ply], moves);
  add_quiet_moves(line_[ply], moves);
  MoverValue best = search::mated_at(ply);
  int tries = ply == 1 ? 8 : 2;
  for (const Move move : moves) {
    if (!line_[ply].keeps_king_safe(move)) continue;
    const MoverValue score = reply_score(ply, move, std::max(alpha, best), beta);
    if (score > best) {
      best = score;
      best_move = move;
    }
    if (best >= beta || (--tries <= 0 && !search::is_loss(best))) break;
  }
  return best;
}

const MoveProbe* PositionProbe::find(Move move) const {
  for (const MoveProbe& probed : moves)
    if (probed.move == move) return &probed;
  return nullptr;
}

State::State(const Position& start)
    : position_(start), from_start_(start.same_placement_and_rights(Position())), repetitions_(start) {}

void State::probe(QuiescenceProbe& probe) {
  PositionProbe& now = turns_.front();
  if (!now.moves.empty()) return;
  now.overview = probe.probe(position_, now.moves);
  now.best = -search::kInfinite;
  for (const MoveProbe& probed : now.moves) now.best = std::max(now.best, probed.quiescent);
}

void State::play(Move move) {
  const bool castles = move.kind() == Move::Castling;
  std::shift_right(past_.begin(), past_.end(), 1);
  past_.front() = {move, position_.type_on(move.from()), castles ? NoPiece : position_.type_on(move.to())};
  std::rotate(turns_.begin(), turns_.end() - 1, turns_.end());
  turns_.front().moves.clear();

  ++plies_;
  arrivals_[castles ? castled_king(move) : move.to()] = plies_;
  if (castles) arrivals_[castled_rook(move)] = plies_;

  position_.play(move);
  repetitions_.add(position_);
}

std::optional<int> State::plies_from_start() const {
  return from_start_ ? std::optional(plies_) : std::nullopt;
}

std::optional<int> State::plies_since_arrival(Square square) const {
  return arrivals_[square] > 0 ? std::optional(plies_ - arrivals_[square]) : std::nullopt;
}

int State::times_seen(const Position& next) const {
  const auto keys = repetitions_.keys();
  if (keys.size() < 4 || next.halfmove_clock() == 0) return 0;
  return repetitions_.occurrences(updated_key(keys.back(), position_, next));
}

}  // namespace plypipe::policy
