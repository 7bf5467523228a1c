#include "cli/options.hpp"
#include "knn/predict.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "knnpredict",
    .summary = "Predict players' ratings with a model from knnfit.",
    .example = "knnpredict --model knn.safetensors games.pgn | predstats",
};

int run(Command& command) {
  std::string model_path, output;
  std::optional<knn::Sides> sides;
  bool explain = false;
  InputOptions input;
  command.text("model", "FILE", model_path, "a model from knnfit");
  command.choice("side", sides, {knn::kSides.begin(), knn::kSides.end()},
                 "whose rating to predict, if not the model's side");
  command.flag("explain", explain, "add the neighbours to each row");
  add_table_output(command, output);
  add_threads(command, input.threads);
  add_game_input(command, input);
  command.parse();
  if (model_path.empty()) throw UsageError("--model is needed; knnfit makes one");
  if (model_path == "-" && input.paths.front() == "-")
    throw UsageError("the model and the games cannot both come from stdin");

  knn::Model model = knn::read_model(Safetensors::open(model_path));
  if (sides) model.settings.sides = *sides;
  Output out(output);
  knn::write_predictions(model, explain, input, out, command.log());
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
