#include "uci/server/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "chess/notation.hpp"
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

std::string info_reply(const engine::SearchInfo& info, std::chrono::microseconds elapsed, bool chess960,
                       bool show_wdl) {
  std::string line =
      fmt::format("info depth {} seldepth {} multipv {}", info.depth, info.selective_depth, info.line_number);
  if (info.score) line += fmt::format(" score {} {}", info.score->is_mate ? "mate" : "cp", info.score->value);
  if (info.bound != engine::SearchInfo::Bound::Exact)
    line += info.bound == engine::SearchInfo::Bound::Lower ? " lowerbound" : " upperbound";
  if (const auto& shares = info.win_draw_loss; shares && show_wdl)
    line += fmt::format(" wdl {} {} {}", (*shares)[0], (*shares)[1], (*shares)[2]);
  const double seconds = static_cast<double>(std::max<std::int64_t>(elapsed.count(), 1)) / 1e6;
  line += fmt::format(" nodes {} nps {:.0f}", info.nodes, static_cast<double>(info.nodes) / seconds);
  if (info.hash_full) line += fmt::format(" hashfull {}", *info.hash_full);
  line += fmt::format(" time {}", elapsed.count() / 1000);
  if (!info.line.empty()) append_uci(line += " pv ", info.line, chess960);
  return line;
}

std::string bestmove_reply(const engine::Answer& choice, bool chess960) {
  if (!choice.move) return "bestmove " + (choice.unmasked ? choice.unmasked->text : "0000");
  std::string line = "bestmove " + to_uci(choice.move, chess960);
  if (choice.ponder) line += " ponder " + to_uci(choice.ponder, chess960);
  return line;
}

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

Session::Session(engine::Engine& engine, LineSender send) : engine_(engine), send_(std::move(send)) {
  options_.remark = [this](const std::string& text) { say(text); };
  if (options_.find("Threads") == nullptr) options_.spin("Threads", 1, engine::kThreadsRange, [](int) {});
  if (options_.find("Hash") == nullptr) options_.spin("Hash", 16, engine::kHashRange, [](int) {});
  options_.check("Ponder", ponder_);
  options_.spin("Move Overhead", overhead_millis_, {0, 10000});
  options_.check("UCI_Chess960", chess960_);
  options_.check("UCI_ShowWDL", show_wdl_);
  options_.text("SyzygyPath", "", [](std::string_view) {});
}

void Session::say(std::string_view text) const {
  std::string line = "info string " + std::string(text);
  std::ranges::replace_if(line, is_space, ' ');
  send_(line);
}

void Session::identify() const {
  send_(fmt::format("id name {} {}", engine_.name(), kVersion));
  send_("id author the plypipe project");
  for (const engine::Option& option : options_.all()) send_(option.declaration());
  send_("uciok");
}

void Session::set_option(std::string_view arguments) const {
  const engine::OptionSetting setting = parse_setoption_command(arguments);
  engine::Option* option = options_.find(setting.name);
  if (option == nullptr) throw Error("there is no option " + excerpt(setting.name));
  try {
    option->set(option->type == "button" ? "" : setting.value);
  } catch (const Error& error) {
    throw Error(option->name, error.what());
  }
}

void Session::set_position(std::string_view arguments) {
  try {
    game_ = parse_position_command(arguments, chess960_);
  } catch (const Error& error) {
    throw Error(std::string(error.what()) + "; the position stays as it was");
  }
}

void Session::new_game() {
  engine_.new_game();
  set_position("startpos");
}

void Session::bench(std::string_view arguments, engine::SearchControl& control) {
  const auto depth = trim(arguments).empty() ? kBenchDepth : parse_number<int>(trim(arguments));
  if (!depth || *depth < 1) throw UsageError(excerpt(trim(arguments)) + " is not a depth");
  send_(run_bench(engine_, *depth, control).summary());
}

std::string Session::go(std::string_view arguments, engine::SearchControl& control) {
  const auto asked = std::chrono::steady_clock::now();
  GoCommand command = parse_go_command(arguments, game_.now);
  for (const std::string& complaint : command.complaints) say("go: " + complaint);
  const bool chess960 = game_.now.chess960();
  if (command.candidates.empty()) {
    send_(game_.now.in_check() ? "info depth 0 score mate 0" : "info depth 0 score cp 0");
    return bestmove_reply({}, chess960);
  }

  command.limits.overhead = engine::Millis(overhead_millis_);
  control.say = [this](const std::string& text) { say(text); };
  control.on_info = [this, asked, chess960](const engine::SearchInfo& info) {
    const auto elapsed = std::chrono::steady_clock::now() - asked;
    send_(info_reply(info, std::chrono::duration_cast<std::chrono::microseconds>(elapsed), chess960,
                     show_wdl_));
  };
  try {
    return bestmove_reply(engine_.think({game_, command.candidates, command.limits, asked}, control),
                          chess960);
  } catch (const UsageError& error) {
    say(std::string("go: ") + error.what());
    return bestmove_reply({}, chess960);
  }
}

}  // namespace plypipe::uci
