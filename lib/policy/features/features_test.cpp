#include <doctest/doctest.h>

#include <algorithm>

#include "base/hash.hpp"
#include "chess/outcome.hpp"
#include "policy/features/v1/attack_maps.hpp"
#include "policy/features/v1/families.hpp"
#include "policy/testing.hpp"

namespace plypipe::policy {
namespace {

struct Looker {
  Model model = untrained_model();
  QuantisedModel quantised{model};
  Predictor predictor{quantised};

  MoveProbe probed(std::string_view fen, std::string_view move) {
    const State& state = predictor.follow({parse_fen(fen)});
    return *state.turn().find(find_move(state.position(), move));
  }

  std::vector<nn::EmbeddingBags::Id> features(const History& game, std::string_view move) {
    const State& state = predictor.follow(game);
    FeatureBatch batch(feature_set(1), predictor.probe());
    batch.add(state);
    const auto index = state.turn().find(find_move(game.now, move)) - state.turn().moves.data();
    const auto bag = batch.moves[static_cast<std::size_t>(index)];
    std::vector<nn::EmbeddingBags::Id> sorted(bag.begin(), bag.end());
    std::sort(sorted.begin(), sorted.end());
    return sorted;
  }

  bool tells(const History& game, std::string_view move, nn::EmbeddingBags::Id feature) {
    const auto all = features(game, move);
    return std::binary_search(all.begin(), all.end(), feature);
  }
};

History set_up(std::string_view fen) { return {parse_fen(fen)}; }

}  // namespace

TEST_CASE_FIXTURE(Looker, "a glance plays out the captures, and sees mate") {
  const MoveProbe greedy = probed("4k3/2p5/3p4/8/8/8/8/3QK3 w - -", "Qxd6");
  CHECK(greedy.plain > 600);
  CHECK(greedy.quiescent < 0);
  CHECK(greedy.reply == Move(square_at(2, 6), square_at(3, 5)));
  CHECK(probed("r3k3/8/8/3N4/8/8/8/4K3 w - -", "Nc7+").quiescent > 200);
  CHECK(probed("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "Ra8").quiescent == search::mates_at(1));
  CHECK(predictor.follow(set_up("4k3/8/8/2p5/3R4/8/8/4K3 w - -")).turn().overview.threat > 400);
}

TEST_CASE_FIXTURE(Looker, "features tell of pins, discoveries, mate threats and stalemate") {
  CHECK(tells(game_of("e4 e5 Nf3 Nc6 d4 d6"), "Bb5", v1::kLinesUp(1, 6 + Knight, 6 + King)));
  CHECK(tells(set_up("q3k3/8/8/8/8/8/B7/R3K3 w - -"), "Bb3", v1::kUncoversDefended(Queen, false)));
  CHECK(tells(game_of("e4 e5 Bc4 Nc6"), "Qh5", v1::kMateLoomsAndAnew(1, true)));
  CHECK_FALSE(tells(game_of("e4 e5 Bc4 Nc6"), "Qg4", v1::kMateLoomsAndAnew(1, true)));
  CHECK(tells(game_of("e4 e5 Bc4 Nc6 Qh5"), "Nf6", v1::kMateLoomsAndAnew(0, false)));
  CHECK_FALSE(tells(game_of("e4 e5 Bc4 Nc6 Qh5"), "g6", v1::kMateLoomsAndAnew(0, false)));
  CHECK(tells(set_up("7k/8/8/6Q1/8/8/8/4K3 w - -"), "Qg6", v1::kMateOrStalemate(true)));
}

TEST_CASE_FIXTURE(Looker, "features tell of the moves before") {
  CHECK(tells(game_of("e4 d5 exd5"), "Qxd5", v1::kTakesLastMover(Queen, Pawn)));
  CHECK(tells(game_of("Nf3 Nf6 Ng1 Ng8"), "Nf3", v1::kRepeats(false)));
  CHECK(tells(game_of("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"), "Ng8", v1::kRepeats(true)));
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
      if (!v1::AttackMaps(position).mates(position, position.mover())) continue;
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
  FeatureBatch batch(feature_set(1), predictor.probe());
  for (std::size_t i = 0; i < 3 * starts.size(); ++i) {
    History game{starts[i % starts.size()]};
    for (const Move move : random_game(game.start, 90, i).moves) {
      game.play(move);
      batch.add(predictor.follow(game));
    }
  }
  for (int rating = 0; rating < 3500; rating += 170)
    batch.add(Conditions{rating, 1700 + rating / 9, static_cast<Speed>(rating % 7)});
  std::uint64_t hash = 0;
  for (const auto& [bags, limit] : {std::pair(&batch.moves, batch.features.move_rows),
                                    std::pair(&batch.boards, batch.features.board_rows),
                                    std::pair(&batch.conditions, NetworkSize{.version = 1}.board_rows())})
    for (std::size_t i = 0; i < bags->size(); ++i) {
      REQUIRE(*std::max_element((*bags)[i].begin(), (*bags)[i].end()) < limit);
      hash = hash_bytes(bytes_of_all((*bags)[i]), hash);
    }
  CHECK(hash == 11106290124201863207U);
}

TEST_CASE_FIXTURE(Looker, "the features that format version 2 adds stay as they are") {
  FeatureBatch batch(feature_set(2), predictor.probe());
  nn::EmbeddingBags looks;
  Random random(Seed{1});
  for (History game; const Move move : random_game({}, 200, 1).moves) {
    game.play(move);
    batch.add(predictor.follow(game));
    const int ply = static_cast<int>(game.moves.size());
    batch.add(Conditions{
        .rating = 1500, .opponent_rating = 15 * ply, .clocks = Clocks{1.0 * ply * ply, 300, ply % 31 * 1.0}});
    std::vector<float> logits(batch.moves.size());
    for (float& logit : logits) logit = static_cast<float>(random.below(1000)) / 64;
    Shortlists list;
    list.add(logits, batch.first_moves[ply - 1], batch.move_count(ply - 1), 8);
    batch.features.describe_shortlist(batch, ply - 1, list.moves, logits, looks);
  }
  std::uint64_t hash = 0;
  for (const auto& [bags, limit] :
       {std::pair(&looks, batch.features.shortlist_rows), std::pair(&batch.situations, situation_rows())})
    for (std::size_t i = 0; i < bags->size(); ++i) {
      REQUIRE(*std::ranges::max_element((*bags)[i]) < limit);
      hash = hash_bytes(bytes_of_all((*bags)[i]), hash);
    }
  CHECK(hash == 2949569285632547705U);
}

TEST_CASE_FIXTURE(Looker, "a second look sees the quiet reply that the probe does not") {
  const State& state = predictor.follow(game_of("f3 e5"));
  const MoveProbe& probed = *state.turn().find(find_move(state.position(), "g4"));
  const SecondLook look = predictor.probe().look_again(state.position(), probed);
  CHECK(to_uci(look.reply, false) == "d8h4");
  CHECK(search::is_loss(look.score));
}

}  // namespace plypipe::policy
