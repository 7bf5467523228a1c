#include "value/quantised.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "nn/testing.hpp"
#include "value/network.hpp"
#include "value/quantised_kernels.hpp"

namespace plypipe::value {
namespace {

constexpr int kPlies = 120;

Network noisy_network(std::size_t hidden, const Architecture& architecture) {
  Network network(hidden, architecture);
  Random random(Seed{hidden});
  for (auto* weights : {&network.hidden_weights, &network.hidden_bias, &network.output_weights})
    for (float& weight : *weights) weight = static_cast<float>(0.3 * random.uniform() - 0.15);
  for (float& bias : network.output_bias) bias = static_cast<float>(random.uniform() / 2);
  return network;
}

int from_scratch(const QuantisedNetwork& network, const Position& position) {
  IncrementalNetwork fresh(network, 1);
  fresh.set(0, position);
  return fresh.centipawns_for_mover(0);
}

// Castles, takes en passant and promotes whenever it can, and sometimes passes.
std::vector<Position> eventful_game(const Position& start, Random& random) {
  std::vector<Position> line{start};
  while (line.size() < kPlies) {
    Position next = line.back();
    const MoveList moves = legal_moves(next);
    if (moves.empty()) break;
    const Move* special = std::ranges::find_if(moves, [](Move move) { return move.kind() != Move::Normal; });
    if (!next.in_check() && random.below(20) == 0)
      next.pass();
    else
      next.play(special != moves.end() ? *special : moves[random.below(moves.size())]);
    line.push_back(next);
  }
  return line;
}

TEST_CASE("integer inference agrees with the float network, and move by move with itself") {
  int version = 0;
  SUBCASE("without buckets") { version = 1; }
  SUBCASE("with them") { version = 2; }
  const Network floats = noisy_network(96, kArchitectures[version - 1]);
  const QuantisedNetwork integers(floats);
  IncrementalNetwork incremental(integers, kPlies);
  Random random(Seed{1});
  const Position swaps_king_and_rook = parse_fen("r4kr1/pppppppp/8/8/8/8/PPPPPPPP/R4KR1 w GAga - 0 1");
  float worst = 0, largest = 0;
  for (int game = 0; game < 20; ++game) {
    const auto line = eventful_game(game == 0 ? swaps_king_and_rook : chess960_start(47 * game), random);
    for (int ply = 0; ply < std::ssize(line); ++ply) {
      incremental.set(ply, line[ply]);
      if (random.below(3) == 0) continue;
      const int value = incremental.centipawns_for_mover(ply);
      REQUIRE(value == from_scratch(integers, line[ply]));
      const float exact = logit_for_mover(floats, line[ply]) * Network::kCentipawnsPerLogit;
      worst = std::max(worst, std::abs(exact - static_cast<float>(value)));
      largest = std::max(largest, std::abs(exact));
    }
  }
  CHECK(worst < 8);
  CHECK(largest > 150);
}

TEST_CASE("the largest network with the largest weights does not overflow on a full board") {
  Network floats(Network::kMostHidden);
  for (auto* weights : {&floats.hidden_weights, &floats.hidden_bias, &floats.output_weights})
    std::ranges::fill(*weights, Network::kWeightLimit);
  const Position full =
      parse_fen("rrrrkrrr/pppppppp/pppppppp/pppppppp/PPPPPPPP/PPPPPPPP/PPPPPPPP/RRRRKRRR w");
  CHECK(from_scratch(QuantisedNetwork(floats), full) ==
        doctest::Approx(logit_for_mover(floats, full) * Network::kCentipawnsPerLogit).epsilon(0.01));
}

TEST_CASE("the integer kernels agree with plain loops on every instruction set") {
  constexpr std::size_t kWidth = 288;
  IntegerRows rows(6, kWidth);
  Random random(Seed{2});
  for (std::size_t i = 0; i < 5 * kWidth; ++i)
    rows[0][i] = static_cast<std::int16_t>(random.below(255) - 127);
  const std::array<const std::int16_t*, 2> added{rows[1], rows[2]}, removed{rows[3], rows[4]};

  nn::on_each_instruction_set([&] {
    for (const std::size_t adds : {1, 2})
      for (const std::size_t removes : {0, 1, 2}) {
        sum_rows(rows[0], {added.data(), adds}, {removed.data(), removes}, kWidth, rows[5]);
        std::int64_t dot = 0;
        for (std::size_t i = 0; i < kWidth; ++i) {
          int sum = rows[0][i];
          for (std::size_t k = 0; k < adds; ++k) sum += added[k][i];
          for (std::size_t k = 0; k < removes; ++k) sum -= removed[k][i];
          REQUIRE(rows[5][i] == sum);
          const int active = std::clamp(sum, 0, kActivationOne);
          dot += active * active * rows[1][i];
        }
        CHECK(dot_activated(rows[5], rows[1], kWidth) == dot);
      }
  });
}

}  // namespace
}  // namespace plypipe::value
