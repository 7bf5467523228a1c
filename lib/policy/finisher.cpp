#include "policy/finisher.hpp"

#include <algorithm>
#include <cmath>

#include "chess/outcome.hpp"

namespace plypipe::policy {
namespace {

constexpr MoverValue kWon = 450;
constexpr int kIdlePlies = 12;
constexpr int kHashMegabytes = 1;

bool is_won(const State& state) {
  const MoverValue best = state.turn().best;
  return search::is_win(best) || search::with_endgame_rules(state.position(), best) >= kWon;
}

}  // namespace

Technique Technique::at(int rating) {
  const auto nodes = static_cast<std::uint64_t>(30'000 * std::exp2((std::min(rating, 2400) - 2000) / 220.0));
  return {.nodes = std::min<std::uint64_t>(nodes, 60'000),
          .minor_piece_nodes = nodes / 12,
          .pawn_ending_share = std::clamp((rating - 800) / 1200.0, 0.0, 1.0)};
}

bool Finisher::is_pawn_ending(const Position& position) {
  return position.occupied() == (position.pieces(King) | position.pieces(Pawn));
}

bool Finisher::is_needed(const State& state) {
  return is_won(state) && (state.position().halfmove_clock() >= kIdlePlies || state.times_seen() > 0);
}

bool Finisher::throws_win_away(const State& state, Move move) {
  if (!is_won(state)) return false;
  const Position next = after(state.position(), move);
  if (is_stalemate(next) || state.times_seen(next) > 1) return true;
  // Or by leaving to be taken the last piece that could mate.
  const Move reply = state.turn().find(move)->reply;
  return cannot_mate(reply ? after(next, reply) : next, state.position().mover());
}

engine::Answer Finisher::choose(const engine::Request& request, const Technique& technique,
                                engine::SearchControl& control) {
  if (!search_) search_.emplace(network_).set_hash(kHashMegabytes);
  search_->forget();  // So that the move does not depend on earlier requests.
  engine::Request brief = request;
  const Position& now = request.game.now;
  const bool minors_only = (now.pieces(Pawn) | now.pieces(Rook) | now.pieces(Queen)) == 0;
  brief.limits.nodes = minors_only ? technique.minor_piece_nodes : technique.nodes;
  brief.limits.depth.reset();
  const Move move = search_->search(brief, 1, control).front().line.front();
  return {.move = move, .score = control.score, .ranked = {{move}}};
}

}  // namespace plypipe::policy
