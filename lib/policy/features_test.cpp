#include <doctest/doctest.h>

#include <algorithm>

#include "base/hash.hpp"
#include "chess/outcome.hpp"
#include "policy/model_for_tests.hpp"
#include "policy/move_families.hpp"

namespace plypipe::policy {
namespace {

struct Looker {
  Model model = untrained_model();
  Predictor predictor{model};

  Glimpse glimpse(std::string_view fen, std::string_view move) {
    const Scene& scene = predictor.follow({parse_fen(fen)});
    return *scene.turn().find(find_move(scene.position(), move));
  }

  std::vector<Bags::Id> features(const GameSoFar& game, std::string_view move) {
    const Scene& scene = predictor.follow(game);
    Observations seen;
    seen.add(scene);
    const auto index = scene.turn().find(find_move(game.now, move)) - scene.turn().moves.data();
    const auto bag = seen.moves[static_cast<std::size_t>(index)];
    std::vector<Bags::Id> sorted(bag.begin(), bag.end());
    std::sort(sorted.begin(), sorted.end());
    return sorted;
  }

  bool tells(const GameSoFar& game, std::string_view move, Bags::Id feature) {
    const auto all = features(game, move);
    return std::binary_search(all.begin(), all.end(), feature);
  }
};

GameSoFar set_up(std::string_view fen) { return {parse_fen(fen)}; }

}  // namespace

TEST_CASE_FIXTURE(Looker, "a glance plays out the captures, and sees mate") {
  const Glimpse greedy = glimpse("4k3/2p5/3p4/8/8/8/8/3QK3 w - -", "Qxd6");
  CHECK(greedy.plain > 600);
  CHECK(greedy.settled < 0);
  CHECK(greedy.reply == Move(square_at(2, 6), square_at(3, 5)));
  CHECK(glimpse("r3k3/8/8/3N4/8/8/8/4K3 w - -", "Nc7+").settled > 200);
  CHECK(glimpse("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "Ra8").settled == search::mates_at(1));
  CHECK(predictor.follow(set_up("4k3/8/8/2p5/3R4/8/8/4K3 w - -")).turn().overview.threat > 400);
}

TEST_CASE_FIXTURE(Looker, "features tell of pins, discoveries, mate threats and stalemate") {
  CHECK(tells(game_of("e4 e5 Nf3 Nc6 d4 d6"), "Bb5", kLinesUp(1, 6 + Knight, 6 + King)));
  CHECK(tells(set_up("q3k3/8/8/8/8/8/B7/R3K3 w - -"), "Bb3", kUncoversDefended(Queen, false)));
  CHECK(tells(game_of("e4 e5 Bc4 Nc6"), "Qh5", kMateLoomsAndAnew(1, true)));
  CHECK_FALSE(tells(game_of("e4 e5 Bc4 Nc6"), "Qg4", kMateLoomsAndAnew(1, true)));
  CHECK(tells(game_of("e4 e5 Bc4 Nc6 Qh5"), "Nf6", kMateLoomsAndAnew(0, false)));
  CHECK_FALSE(tells(game_of("e4 e5 Bc4 Nc6 Qh5"), "g6", kMateLoomsAndAnew(0, false)));
  CHECK(tells(set_up("7k/8/8/6Q1/8/8/8/4K3 w - -"), "Qg6", kMateOrStalemate(true)));
}

TEST_CASE_FIXTURE(Looker, "features tell of the moves before") {
  CHECK(tells(game_of("e4 d5 exd5"), "Qxd5", kTakesLastMover(Queen, Pawn)));
  CHECK(tells(game_of("Nf3 Nf6 Ng1 Ng8"), "Nf3", kRepeats(false)));
  CHECK(tells(game_of("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"), "Ng8", kRepeats(true)));
}

TEST_CASE_FIXTURE(Looker, "a move looks the same with the colours swapped or the board mirrored") {
  const auto white = features(set_up("2r3k1/pp3ppp/4pn2/3p4/3P4/2N1P3/PP3PPP/2R3K1 w - -"), "Nxd5");
  CHECK(features(set_up("2r3k1/pp3ppp/2n1p3/3p4/3P4/4PN2/PP3PPP/2R3K1 b - -"), "Nxd4") == white);
  CHECK(features(set_up("1k3r2/ppp3pp/2np4/4p3/4P3/3P1N2/PPP3PP/1K3R2 w - -"), "Nxe5") == white);
}

TEST_CASE("a mate that the attack maps show is a mate") {
  std::size_t found = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Position position;
    for (const Move move : random_game(position, 120, seed).moves) {
      position.play(move);
      if (!Control(position).mates(position, position.mover())) continue;
      const MoveList moves = legal_moves(position);
      CHECK(
          std::any_of(moves.begin(), moves.end(), [&](Move m) { return is_checkmate(after(position, m)); }));
      ++found;
    }
  }
  CHECK(found > 10);
}

// Stored models depend on these numbers. To change them, the format needs a new version and a way to read the
// old.
TEST_CASE_FIXTURE(Looker, "the features of format version 1 stay as they are") {
  const std::array starts{Position(), chess960_start(77),
                          parse_fen("qqqqkqqq/qqqppqqq/8/8/8/8/QQQPPQQQ/QQQQKQQQ w - -"),
                          parse_fen("8/PPp2k2/8/8/8/8/2K2Ppp/8 b - -")};
  Observations seen;
  for (std::size_t i = 0; i < 3 * starts.size(); ++i) {
    GameSoFar game{starts[i % starts.size()]};
    for (const Move move : random_game(game.start, 90, i).moves) {
      game.play(move);
      seen.add(predictor.follow(game));
    }
  }
  for (int rating = 0; rating < 3500; rating += 170)
    describe_conditions({rating, 1700 + rating / 9, static_cast<Speed>(rating % 7)}, seen.conditions);
  std::uint64_t hash = 0;
  for (const auto& [bags, limit] :
       {std::pair(&seen.moves, kMoveFeatures), std::pair(&seen.boards, kBoardFeatures),
        std::pair(&seen.conditions, board_table_rows(0))})
    for (std::size_t i = 0; i < bags->size(); ++i) {
      REQUIRE(*std::max_element((*bags)[i].begin(), (*bags)[i].end()) < limit);
      hash = hash_bytes(bytes_of_all((*bags)[i]), hash);
    }
  CHECK(hash == 11106290124201863207U);
}

}  // namespace plypipe::policy
