#include "uci/engine_session.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "uci/engine_bench.hpp"
#include "uci/engine_replies.hpp"
#include "uci/gui_commands.hpp"

namespace plypipe {

EngineSession::EngineSession(ServedEngine& engine, LineSender send)
    : engine_(engine), send_(std::move(send)) {
  engine.declare_options(options_);
  if (!options_.has("Threads")) options_.spin("Threads", 1, kThreadsRange, [](int) {});
  if (!options_.has("Hash")) options_.spin("Hash", 16, kHashRange, [](int) {});
  options_.check("Ponder", ponder_);
  options_.spin("Move Overhead", overhead_millis_, {0, 10000});
  options_.check("UCI_Chess960", chess960_);
  options_.check("UCI_ShowWDL", show_wdl_);
  options_.text("SyzygyPath", "", [](std::string_view) {});
}

void EngineSession::say(std::string_view text) const {
  std::string line = "info string " + std::string(text);
  std::ranges::replace_if(line, is_space, ' ');
  send_(line);
}

void EngineSession::identify() const {
  send_("id name " + engine_.name());
  send_("id author the plypipe project");
  for (const std::string& line : options_.declarations()) send_(line);
  send_("uciok");
}

void EngineSession::set_option(std::string_view arguments) const {
  const OptionRequest setting = parse_setoption_command(arguments);
  options_.set(setting.name, setting.value);
}

void EngineSession::set_position(std::string_view arguments) {
  try {
    game_ = parse_position_command(arguments, chess960_);
  } catch (const Error& error) {
    throw Error(std::string(error.what()) + "; the position stays as it was");
  }
}

void EngineSession::new_game() {
  engine_.new_game();
  set_position("startpos");
}

void EngineSession::bench(std::string_view arguments, ThinkingLink& link) {
  const auto depth = trim(arguments).empty() ? kBenchDepth : parse_number<int>(trim(arguments));
  if (!depth || *depth < 1) throw Error(excerpt(trim(arguments)) + " is not a depth");
  send_(run_bench(engine_, *depth, link).summary());
}

std::string EngineSession::go(std::string_view arguments, ThinkingLink& link) {
  const auto asked = std::chrono::steady_clock::now();
  GoCommand command = parse_go_command(arguments, game_.now);
  for (const std::string& complaint : command.complaints) say("go: " + complaint);
  const bool chess960 = game_.now.chess960();
  if (command.candidates.empty()) {
    send_(game_.now.in_check() ? "info depth 0 score mate 0" : "info depth 0 score cp 0");
    return bestmove_reply({}, chess960);
  }

  command.limits.overhead = GoLimits::Millis(overhead_millis_);
  link.say = [this](const std::string& text) { say(text); };
  link.report = [this, asked, chess960](const Thought& thought) {
    const auto elapsed = std::chrono::steady_clock::now() - asked;
    send_(info_reply(thought, std::chrono::duration_cast<std::chrono::microseconds>(elapsed), chess960,
                     show_wdl_));
  };
  try {
    return bestmove_reply(engine_.think({game_, command.candidates, command.limits, asked}, link), chess960);
  } catch (const std::exception& error) {
    say(std::string("go: ") + error.what());
    return bestmove_reply({}, chess960);
  }
}

}  // namespace plypipe
