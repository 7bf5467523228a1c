#include <fmt/format.h>

#include "cli/options.hpp"
#include "io/output.hpp"
#include "knn/counts.hpp"
#include "knn/tune.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "knnfit",
    .summary = "Fit a nearest-neighbour model that predicts a player's rating.",
    .example = "knnfit --tune games.pgn -o knn.safetensors",
};

knn::Settings tuned(const knn::Model& model, Seed seed, const Command& command) {
  knn::TuningPlan plan = {.sides = model.settings.sides, .seed = seed};
  if (command.given("k")) plan.k = model.settings.k;
  if (command.given("estimator")) plan.estimator = model.settings.estimator;
  const knn::Trial best = knn::cross_validate(model.counts, plan).front();
  command.log().note(fmt::format("chose --k {} --estimator {}, with a cross-validated mean error of {:.1f}",
                                 best.settings.k, knn::estimator_name(best.settings.estimator),
                                 best.mean_error));
  return best.settings;
}

int run(Command& command) {
  knn::Model model;
  bool tune = false;
  Seed seed{1};
  InputOptions input;
  std::string output;
  command.number("k,k", "N", model.settings.k, 1, knn::Settings::kLargestK, "neighbours to use");
  command.choice("estimator", model.settings.estimator, {knn::kEstimators.begin(), knn::kEstimators.end()},
                 "how the neighbours' ratings are combined");
  command.choice("side", model.settings.sides, {knn::kSides.begin(), knn::kSides.end()},
                 "whose rating to predict");
  command.flag("tune", tune, "choose k and the estimator, unless given, by cross-validation");
  add_seed(command, seed);
  add_output(command, output);
  command.writes({"safetensors"});
  add_threads(command, input.threads);
  add_game_input(command, input);
  command.parse();

  Output out(output, Output::Content::Binary);
  model.counts = knn::count_games(input, command.log());
  if (tune) model.settings = tuned(model, seed, command);
  out.write(knn::model_bytes(model));
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
