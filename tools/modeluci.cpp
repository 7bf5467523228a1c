#include "cli/command.hpp"
#include "io/output.hpp"
#include "players/players.hpp"
#include "uci/server/server.hpp"
#include "uci/server/session.hpp"

namespace plypipe::cli {
namespace {

int run(Command& command) {
  std::string model = "value";
  std::vector<std::string> words;
  command.text("model", "MODEL", model, "a model file or folder, or the name of a shipped model");
  command.files(words);
  command.parse();
  const bool bench = words[0] == "bench" && words.size() <= 2;
  if (!bench && words != std::vector<std::string>{"-"})
    throw UsageError("the only operand is \"bench [DEPTH]\"; name a model with --model");
  const int depth = words.size() == 2 ? number_in_range(words[1], 1, 100) : uci::kBenchDepth;

  const auto player = players::open_engine({.model = model})();
  Output out("");
  const auto send = [&out](const std::string& line) {
    out.write(line + '\n');
    out.flush();
  };
  if (bench) {
    engine::SearchControl control;
    send(uci::run_bench(*player, depth, control).summary());
  } else {
    uci::serve_stdin(*player, send);
  }
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(
      {.name = "modeluci",
       .operands = "[bench [DEPTH]]",
       .summary = "Play a model as a UCI chess engine, on stdin and stdout.",
       .example = "printf 'position startpos moves e2e4\\ngo depth 12\\n' | modeluci"},
      argc, argv, plypipe::cli::run);
}
