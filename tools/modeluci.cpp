#include <set>

#include "cli/engine_options.hpp"
#include "io/output.hpp"
#include "players/players.hpp"
#include "uci/server/server.hpp"
#include "uci/server/session.hpp"

namespace plypipe::cli {
namespace {

int run(Command& command) {
  engine::Spec spec{.model = "value"};
  std::vector<std::string> words;
  command.text("model", "MODEL", spec.model, "a model file or folder, or the name of a shipped model");
  add_uci_options(command, "", spec.options);
  command.files(words);
  command.parse();
  const bool bench = words[0] == "bench" && words.size() <= 2;
  const bool lists = words == std::vector<std::string>{"players"};
  if (!bench && !lists && words != std::vector<std::string>{"-"})
    throw UsageError("the only operands are \"bench [DEPTH]\" and \"players\"; name a model with --model");
  if (lists && !command.given("model")) spec.model = "human";
  const int depth = words.size() == 2 ? number_in_range(words[1], 1, 100) : uci::kBenchDepth;

  const auto player = players::open_engine({.model = spec.model})();
  Output out("");
  const auto send = [&out](const std::string& line) {
    out.write(line + '\n');
    out.flush();
  };

  if (lists) {
    const engine::Option* names = player->options().find("Player");
    if (names == nullptr) throw Error(spec.model, "only a policy knows players");
    for (const std::string& name : std::set(names->choices.begin(), names->choices.end())) send(name);
  } else if (bench) {
    player->set_defaults(spec.options);
    engine::SearchControl control;
    send(uci::run_bench(*player, depth, control).summary());
  } else {
    uci::serve_stdin(*player, spec.options, send);
  }
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(
      {.name = "modeluci",
       .operands = "[bench [DEPTH] | players]",
       .summary = "Play a model as a UCI chess engine, on stdin and stdout.",
       .example = "printf 'position startpos moves e2e4\\ngo depth 12\\n' | modeluci"},
      argc, argv, plypipe::cli::run);
}
