#include <set>

#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "io/model_file.hpp"
#include "io/output.hpp"
#include "players/players.hpp"
#include "uci/server/server.hpp"
#include "uci/server/session.hpp"

namespace plypipe::cli {
namespace {

enum class Question { Path, Kind, Files, Options, Players };
constexpr std::array<std::string_view, 5> kQuestions{"path", "kind", "files", "options", "players"};

std::vector<std::string> answer(Question question, const engine::Spec& spec) {
  const ModelRef model = resolve_model(spec.model);
  const std::string kind = read_kind(model);
  if (question == Question::Path) return {model.kind == ModelRef::Kind::Outside ? spec.model : model.path};
  if (question == Question::Kind) return {kind};
  if (question == Question::Files) return model.files;

  const auto player = players::open_engine(spec)();
  std::vector<std::string> names;
  for (const engine::Option& option : player->options().all()) names.push_back(option.name);
  if (question == Question::Options) return names;
  const engine::Option* roster = player->options().find("Player");
  if (roster == nullptr) throw Error(spec.model, "only a policy knows players");
  const std::set sorted(roster->choices.begin(), roster->choices.end());
  return {sorted.begin(), sorted.end()};
}

int run(Command& command) {
  engine::Spec spec{.model = "value"};
  std::vector<engine::OptionSetting> defaults;
  std::vector<std::string> words;
  command.text("model", "MODEL", spec.model,
               "value, a strong engine; human, which plays like a person of any UCI_Elo; gpt, a GPT-2; "
               "a model's file or folder; or exec:COMMAND");
  add_uci_options(command, "", defaults);
  add_child_options(command, spec);
  command.files(words);
  command.parse();
  const bool bench = words[0] == "bench" && words.size() <= 2;
  const bool asks = words.size() == 1 && find_name(kQuestions, words[0]);
  if (!bench && !asks && words != std::vector<std::string>{"-"})
    throw UsageError("the only operands are bench [DEPTH], " + join(kQuestions, ", ") +
                     "; name a model with --model");
  if (words[0] == "players" && !command.given("model")) spec.model = "human";
  const int depth = words.size() == 2 ? number_in_range(words[1], 1, 100) : uci::kBenchDepth;

  Output out("");
  const auto send = [&out](const std::string& line) {
    out.write(line + '\n');
    out.flush();
  };
  if (asks) {
    for (const std::string& line : answer(one_of<Question>(kQuestions, words[0]), spec)) send(line);
  } else if (const auto player = players::open_engine(spec)(); bench) {
    player->set_defaults(defaults);
    engine::SearchControl control;
    send(uci::run_bench(*player, depth, control).summary());
  } else {
    uci::serve_stdin(*player, defaults, send);
  }
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(
      {.name = "modeluci",
       .operands = "[bench [DEPTH]|path|kind|files|options|players]",
       .summary = "Play a model as a UCI chess engine, on stdin and stdout.",
       .example = "printf 'position startpos moves e2e4\\ngo depth 12\\n' | modeluci\n"
                  "  echo go | modeluci --model human --option UCI_Elo=1200"},
      argc, argv, plypipe::cli::run);
}
