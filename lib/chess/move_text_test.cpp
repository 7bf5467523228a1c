#include "chess/move_text.hpp"

#include <doctest/doctest.h>

#include <vector>

#include "base/random.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"

namespace plypipe::inline chess {
namespace {

std::string meaning(const char* fen, const char* text) {
  const Position position = parse_fen(fen);
  const Move move = find_move(position, text);
  return move ? to_uci(move, position.chess960()) : "none";
}

// The obvious way: list every legal move, and see which fit.
Resolution resolve_by_listing(const Position& position, const MoveText& text) {
  Resolution found;
  for (const Move move : legal_moves(position)) {
    if (move.kind() == Move::Castling || move.to() != text.to || !has(text.origins, move.from()) ||
        position.type_on(move.from()) != text.piece || move.promotion() != text.promotion)
      continue;
    if (found.move) return {.ambiguous = true};
    found.move = move;
  }
  return found;
}

template <class Visit>
void visit_random_positions(int games, const Visit& visit) {
  Random random(Seed{2});
  for (int game = 0; game < games; ++game) {
    Position position = game % 3 == 0   ? Position()
                        : game % 3 == 1 ? chess960_start(static_cast<int>(random.below(960)))
                                        : parse_fen("1nqkq1n1/qP1rrPPq/8/8/8/8/Qp1RRppQ/1NQKQ1N1 w");
    for (MoveList moves = legal_moves(position); !moves.empty() && position.move_number() < 50;
         moves = legal_moves(position)) {
      visit(position, moves);
      position.play(moves[random.below(moves.size())]);
    }
  }
}

TEST_CASE("every legal move is read back from its SAN and its UCI") {
  visit_random_positions(24, [](const Position& position, const MoveList& moves) {
    for (const Move move : moves) {
      REQUIRE(find_move(position, to_san(position, move)) == move);
      REQUIRE(find_uci_move(position, to_uci(move, position.chess960())) == move);
    }
  });
}

TEST_CASE("resolving from the target square agrees with listing all moves, legal or not") {
  std::vector<MoveText> texts;
  for (const Square to : Squares(~Bitboard{0})) {
    for (const char* start : {"", "N", "B", "R", "Q", "K", "Ra", "Q2", "bx", "ex", "gx"})
      texts.push_back(parse_move(start + square_name(to)).value());
    texts.push_back(parse_move(square_name(to) + "=N").value());
  }
  visit_random_positions(3, [&](const Position& position, const MoveList&) {
    for (const MoveText& text : texts) {
      const Resolution quick = resolve(position, text), plain = resolve_by_listing(position, text);
      REQUIRE(quick.move == plain.move);
      REQUIRE(quick.ambiguous == plain.ambiguous);
    }
  });
}

TEST_CASE("SAN says no more than it must") {
  const auto san = [](const char* fen, const char* uci) {
    return to_san(parse_fen(fen), find_uci_move(parse_fen(fen), uci));
  };
  CHECK(san("4k3/8/8/8/8/8/8/1N2KN2 w", "b1d2") == "Nbd2");
  CHECK(san("4k3/8/8/8/8/8/8/1N2KN1r w", "b1d2") == "Nd2");
  CHECK(san("4k3/8/8/R7/8/8/8/R3K3 w", "a1a3") == "R1a3");
  CHECK(san("6k1/8/8/8/8/Q7/8/Q1Q1K3 w", "a1b2") == "Qa1b2");
  CHECK(san("3r2k1/4Pppp/8/8/8/8/8/4K3 w", "e7d8q") == "exd8=Q#");
  CHECK(san("5k2/8/8/8/8/8/8/4K2R w K", "e1g1") == "O-O+");
}

TEST_CASE("a move is never guessed") {
  CHECK(meaning("4k3/P7/8/8/8/8/8/4K3 w", "a8") == "none");
  CHECK(meaning("4k3/P7/8/8/8/8/8/4K3 w", "a7a8") == "none");
  CHECK(meaning("4k3/P7/8/8/8/8/8/4K3 w", "a8=K") == "none");
  CHECK(meaning("4k3/8/8/8/8/2p5/8/B3K3 w", "bxc3") == "none");
  CHECK(meaning("4k3/8/8/3p4/4P3/8/8/4K3 w", "d5") == "none");
  CHECK(meaning("4k3/8/8/8/8/8/8/4K2R w K", "Kg1") == "none");
  CHECK(meaning("4k3/8/8/8/8/8/8/4K2R w K", "Re1g1") == "none");
}

TEST_CASE("castling is read in either UCI form, unless a king's step is written the same") {
  CHECK(meaning("4k3/8/8/8/8/8/8/4K2R w K", "e1h1") == "e1g1");
  CHECK(meaning("4k3/8/8/8/8/8/8/4K2R w H", "e1g1") == "e1h1");
  CHECK(meaning("4k3/8/8/8/8/8/8/5K1R w H", "f1g1") == "f1g1");
}

}  // namespace
}  // namespace plypipe::inline chess
