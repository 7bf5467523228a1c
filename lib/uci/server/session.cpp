#include "uci/server/session.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "chess/notation.hpp"
#include "uci/server/bench.hpp"
#include "uci/server/commands.hpp"

namespace plypipe::uci {

namespace {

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

Session::Session(engine::Engine& engine, LineSender send) : engine_(engine), send_(std::move(send)) {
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
  if (!depth || *depth < 1) throw Error(excerpt(trim(arguments)) + " is not a depth");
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
  } catch (const std::exception& error) {
    say(std::string("go: ") + error.what());
    return bestmove_reply({}, chess960);
  }
}

}  // namespace plypipe::uci
