#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "chess/exchange.hpp"
#include "chess/history.hpp"
#include "chess/move_text.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "chess/outcome.hpp"
#include "chess/steps.hpp"

namespace plypipe::inline chess {
namespace {

std::uint64_t perft(const Position& position, int depth) {
  const MoveList moves = legal_moves(position);
  if (depth == 1) return moves.size();
  std::uint64_t leaves = 0;
  for (const Move move : moves) leaves += perft(after(position, move), depth - 1);
  return leaves;
}

// Checks every count up to a size in lines like "FEN ;D1 20 ;D2 400", and returns how many there were.
int check_perft_file(const std::string& path, std::uint64_t most_leaves) {
  std::ifstream file(path);
  int checked = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#') || line.empty()) continue;
    const auto fields = split(line, ';');
    for (std::size_t i = 1; i < fields.size(); ++i) {
      const auto words = split_words(fields[i]);
      const auto leaves = parse_number<std::uint64_t>(words.at(1)).value();
      if (leaves > most_leaves) continue;
      CAPTURE(line);
      CHECK(perft(parse_fen(fields[0]), parse_number<int>(words[0].substr(1)).value()) == leaves);
      ++checked;
    }
  }
  return checked;
}

std::string real_data() {
  const char* folder = std::getenv("PLYPIPE_DATA");
  return folder != nullptr ? folder : "../shared/data";
}

TEST_CASE("move counts agree with Stockfish's") {
  CHECK(check_perft_file("testdata/chess/perft.epd", 1'000'000) > 40);
}

TEST_CASE("move counts agree with the published ones" *
          doctest::skip(!std::ifstream(real_data() + "/perft-960.epd"))) {
  const char* setting = std::getenv("PERFT_LEAVES");
  const std::uint64_t most = setting != nullptr ? parse_number<std::uint64_t>(setting).value() : 200'000;
  CHECK(check_perft_file(real_data() + "/perft-standard.epd", most) > 400);
  CHECK(check_perft_file(real_data() + "/perft-960.epd", most) >= 960 * 3);
}

TEST_CASE("the 960 starts are distinct, and number 518 is the standard one") {
  std::set<std::string> starts;
  for (int number = 0; number < 960; ++number) starts.insert(to_fen(chess960_start(number)));
  CHECK(starts.size() == 960);
  CHECK(to_fen(chess960_start(0)).starts_with("bbqnnrkr/"));
  CHECK(to_fen(chess960_start(518)) == "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w HAha - 0 1");
}

TEST_CASE("FEN and updated keys follow random games") {
  Random random(Seed{1});
  for (int game = 0; game < 60; ++game) {
    Position position = game % 2 == 0 ? Position() : chess960_start(static_cast<int>(random.below(960)));
    PositionKey key = position_key(position);
    for (int ply = 0; ply < 150 && has_legal_move(position); ++ply) {
      const MoveList moves = legal_moves(position);
      const Position next = after(position, moves[random.below(moves.size())]);
      key = updated_key(key, position, next);
      position = next;
      const Position reread = parse_fen(to_fen(position), position.chess960());
      REQUIRE(reread.same_placement_and_rights(position));
      REQUIRE(to_fen(reread) == to_fen(position));
      REQUIRE(position_key(reread) == key);
    }
  }
}

TEST_CASE("impossible rights are dropped") {
  CHECK(to_fen(parse_fen("4k3/8/8/8/8/8/8/R3K1R1 w KQkq e6")) == "4k3/8/8/8/8/8/8/R3K1R1 w Q - 0 1");
  CHECK(to_fen(parse_fen("8/8/8/K2pP2r/8/8/8/4k3 w - d6 0 9")) == "8/8/8/K2pP2r/8/8/8/4k3 w - - 0 9");
  CHECK(to_fen(parse_fen("4k3/8/8/8/8/8/8/4K3 b - - bm Kd7; id \"x\";")) == "4k3/8/8/8/8/8/8/4K3 b - - 0 1");
}

TEST_CASE("a FEN that cannot be played from is refused") {
  for (const char* fen :
       {"", "8/8/8/8/8/8/8 w", "4k3/8/8/8/8/8/8/4K4 w", "4k3/8/8/8/8/8/8/4K3", "4k3/8/8/8/8/8/8/3KK3 w",
        "P3k3/8/8/8/8/8/8/4K3 w", "4k3/8/8/8/8/8/8/K3R3 w", "4k3/8/8/8/8/8/8/4K3 w Z",
        "4k3/8/8/8/8/8/8/4K3 w - e9", "4k3/8/8/8/8/8/8/4K3 w - - -4 1", "8/8/8/8/8/8/8/3kK3 w"}) {
    CAPTURE(fen);
    CHECK_THROWS_AS(parse_fen(fen), Error);
  }
}

TEST_CASE("the ends of a game") {
  CHECK(is_checkmate(parse_fen("R5k1/5ppp/8/8/8/8/8/4K3 b")));
  CHECK(is_stalemate(parse_fen("7k/5Q2/8/8/8/8/8/4K3 b")));
  CHECK(is_insufficient_material(parse_fen("4k3/8/8/8/8/8/8/4KN2 w")));
  CHECK(is_insufficient_material(parse_fen("2b1k3/8/8/8/8/8/8/4KB2 w")));
  CHECK_FALSE(is_insufficient_material(parse_fen("4kb2/8/8/8/8/8/8/4KB2 w")));
  CHECK_FALSE(is_insufficient_material(parse_fen("4kn2/8/8/8/8/8/8/4KN2 w")));
}

int gain(std::string_view fen, std::string_view text) {
  const Position position = parse_fen(fen);
  const Move move = find_move(position, text);
  REQUIRE(bool{move});
  return exchange_gain(position, move);
}

TEST_CASE("an exchange goes on for as long as it pays") {
  CHECK(gain("4k3/8/8/3p4/8/8/8/3RK3 w", "Rxd5") == 100);
  CHECK(gain("4k3/8/4p3/3p4/8/8/8/3RK3 w", "Rxd5") == -400);
  CHECK(gain("3qk3/8/8/3p4/8/2N5/8/3RK3 w", "Nxd5") == 100);
  CHECK(gain("4k3/8/4p3/8/8/2N5/8/4K3 w", "Nd5") == -300);
}

TEST_CASE("an exchange sees pieces that stand behind others") {
  CHECK(gain("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "Rxd5") == 100);
  CHECK(gain("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w", "Rxd5") == -400);
}

TEST_CASE("in an exchange a king takes only what is not defended") {
  CHECK(gain("4k3/3p4/8/8/8/8/8/3RK3 w", "Rxd7") == -400);
  CHECK(gain("4k3/3p4/8/8/6B1/8/8/3RK3 w", "Rxd7") == 100);
}

TEST_CASE("exchanges of special moves") {
  CHECK(gain("3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "exd6") == 100);
  CHECK(gain("3rk3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6") == 0);
  CHECK(gain("4k3/P7/8/8/8/8/8/4K3 w", "a8=Q") == 800);
  CHECK(gain("1r2k3/P7/8/8/8/8/8/4K3 w", "a8=Q") == -100);
  CHECK(gain("4k2r/8/8/8/8/8/8/4K2R w K", "O-O") == 0);
}

TEST_CASE("the quick exchange test agrees with the full sum") {
  Random random(Seed{1});
  int disagreements = 0;
  for (int game = 0; game < 30; ++game) {
    Position position;
    for (int ply = 0; ply < 150; ++ply) {
      const MoveList moves = legal_moves(position);
      if (moves.empty()) break;
      for (const Move move : moves) {
        const int full = exchange_gain(position, move);
        if (!exchange_reaches(position, move, full) || exchange_reaches(position, move, full + 1))
          ++disagreements;
      }
      position.play(moves[random.below(moves.size())]);
    }
  }
  CHECK(disagreements == 0);
}

TEST_CASE("a run of steps plays what is legal and everyday, and leaves the position as play does") {
  Random random(Seed{5});
  for (int game = 0; game < 30; ++game) {
    Position position = game % 2 == 0 ? Position() : chess960_start(static_cast<int>(random.below(960)));
    for (MoveList legal; position.move_number() < 60 && !(legal = legal_moves(position)).empty();) {
      std::size_t accepted = 0, wrong = 0;
      for (const Square from : Squares(position.occupied()))
        for (const Square to : Squares(~Bitboard{0})) {
          Position stepped = position;
          Move move;
          const auto step = [&](std::size_t, Color mover) {
            return Step::between(position, mover, from, to);
          };
          if (stepped.play_steps(1, step, &move) == 0) continue;
          ++accepted;
          wrong += std::ranges::count(legal, move) == 1 && to_fen(stepped) == to_fen(after(position, move))
                       ? 0
                       : 1;
        }
      REQUIRE(wrong == 0);
      REQUIRE(std::cmp_equal(accepted, std::ranges::count(legal, Move::Normal, &Move::kind)));
      position.play(legal[random.below(legal.size())]);
    }
  }
}

}  // namespace
}  // namespace plypipe::inline chess
