#include "uci/server/bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "uci/server/commands.hpp"

namespace plypipe::uci {
namespace {

// Openings, middlegames and endings, with castling, en passant, promotion and Chess960 among them.
constexpr std::array kPositions = {
    "startpos",
    "startpos moves e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3 a7a6 c1e3 e7e5 d4b3 c8e6",
    "startpos moves d2d4 g8f6 c2c4 g7g6 b1c3 f8g7 e2e4 d7d6 g1f3 e8g8 f1e2 e7e5 e1g1 b8c6 d4d5 c6e7",
    "startpos moves e2e4 e7e6 e4e5 d7d5",
    "startpos moves e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 f3g5 d7d5 e4d5 f6d5 g5f7 e8f7 d1f3 f7e6",
    "fen r2q1rk1/1b2bppp/p1n1pn2/1p6/3P4/P1NBBN2/1P2QPPP/R2R2K1 b - - 3 14",
    "fen 2kr3r/ppq2pp1/2pbpn1p/7P/3P4/2P2N2/PP1BQPP1/2KR3R w - - 2 17",
    "fen 3r2k1/1p3pp1/p1n1b2p/4p3/2P1P3/1P2BN1P/P4PP1/2R3K1 w - - 0 26",
    "fen 8/5pk1/R5p1/P6p/7P/r5P1/5PK1/8 w - - 4 44",
    "fen 8/1p3k2/p2p2p1/P2P1p1p/1P3P1P/4K1P1/8/8 b - - 1 41",
    "fen 6k1/1P3pp1/7p/3q4/8/2p3QP/5PP1/6K1 w - - 0 48",
    "fen nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBRN w GBgb - 0 1",
};

}  // namespace

std::string BenchResult::summary() const {
  return fmt::format("{} nodes {:.0f} nps", nodes, static_cast<double>(nodes) / std::max(seconds, 1e-9));
}

BenchResult run_bench(engine::Engine& engine, int depth, engine::SearchControl& control) {
  BenchResult result;
  std::uint64_t nodes = 0;
  control.on_info = [&nodes](const engine::SearchInfo& info) { nodes = info.nodes; };
  for (const char* position : kPositions) {
    if (control.stop) break;
    engine.new_game();
    engine::Request request{parse_position_command(position, false)};
    request.candidates = parse_go_command("", request.game.now).candidates;
    request.limits.depth = depth;
    engine.think(request, control);
    result.nodes += std::exchange(nodes, 0);
    result.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - request.asked).count();
  }
  return result;
}

}  // namespace plypipe::uci
