#include "cli/options.hpp"
#include "io/model_file.hpp"
#include "value/predict.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "valuepredict",
    .summary = "Score FENs, games or tensors with a value network, beside a material count.",
    .example = "valuepredict --model net.safetensors games.pgn | predstats",
};

int run(Command& command) {
  std::string model = "value", output;
  std::optional<double> clip;
  InputOptions input;
  command.text("model", "FILE", model, "a network from valuefit, or 'value' for the shipped one");
  command.number("clip", "X", clip, 0, 1e6, "keep actual, predicted and material between -X and X");
  add_table_output(command, output);
  add_threads(command, input.threads);
  add_game_input(command, input);
  command.parse();

  const value::Network network = value::load_value_network(resolve_model(model).path);
  Output out(output);
  predict_values(network, input, clip, out, command.log());
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
