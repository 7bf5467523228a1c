#include "cli/options.hpp"
#include "rating/guess.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "elofit",
    .summary = "Teach a policy to guess ratings, from rated games that it was not trained on.",
    .example = "elofit games.pgn -o rater.safetensors",
};

int run(Command& command) {
  std::string name = "human", output;
  InputOptions input;
  command.text("model", "MODEL", name, "a model from policyfit, or the shipped human");
  add_output(command, output);
  command.writes({"safetensors"});
  command.rewrites({"model"});
  add_threads(command, input.threads);
  add_game_input(command, input);
  command.parse();

  policy::Model model = policy::load_model(name);
  Output out(output, Output::Content::Binary);
  model.rater = rating::fit_rater(model, input, command.log());
  out.write(policy::model_file(model).bytes());
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
