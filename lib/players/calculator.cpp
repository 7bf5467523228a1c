#include "players/calculator.hpp"

#include <bit>

#include "chess/outcome.hpp"

namespace plypipe::players {
namespace {

constexpr search::MoverValue kWon = 450, kLost = -300;
constexpr std::uint64_t kNodesBeforeResigning = 2000;

bool shows_a_win(const Position& position, const policy::PositionProbe& turn) {
  return search::is_win(turn.best) || search::with_endgame_rules(position, turn.best) >= kWon;
}

}  // namespace

policy::PositionProbe Calculator::glance(const Position& position) {
  policy::QuiescenceProbe probe(*network_);
  policy::State state(position);
  state.probe(probe);
  return state.turn();
}

bool Calculator::is_won(const Position& position) { return shows_a_win(position, glance(position)); }

bool Calculator::is_lost(const History& game) {
  engine::SearchControl control;
  const auto score = search(engine::request_for(game, {}), kNodesBeforeResigning, control).score;
  return score && score->rank() <= kLost;
}

bool Calculator::throws_win_away(const History& game, Move move) {
  const Position next = after(game.now, move);
  const bool repeats = next.halfmove_clock() > 0 && game.repetitions.occurrences(position_key(next)) > 1;
  if (repeats || is_stalemate(next)) return is_won(game.now);

  // Or by leaving to be taken the last piece that could mate.
  const Color mover = game.now.mover();
  if (std::popcount(next.pieces(mover) & (next.pieces(Pawn) | next.pieces(Rook) | next.pieces(Queen))) > 1)
    return false;
  const policy::PositionProbe turn = glance(game.now);
  const Move reply = turn.find(move)->reply;
  return shows_a_win(game.now, turn) && cannot_mate(reply ? after(next, reply) : next, mover);
}

std::unique_ptr<search::Search> Calculator::new_search() const {
  constexpr int kHashMegabytes = 1;
  auto small = std::make_unique<search::Search>(*network_);
  small->set_hash(kHashMegabytes);
  return small;
}

engine::Answer Calculator::search(engine::Request request, std::uint64_t nodes,
                                  engine::SearchControl& control) {
  const auto searcher = searches_.borrow();
  searcher->forget();
  request.limits.nodes = nodes;
  request.limits.depth.reset();
  const std::vector<Move> line = searcher->search(request, 1, control).front().line;
  return {.move = line.front(), .score = control.score, .ranked = {{line.front()}}, .line = line};
}

}  // namespace plypipe::players
