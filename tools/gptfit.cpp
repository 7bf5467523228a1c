#include "cli/options.hpp"
#include "gpt/config.hpp"
#include "gpt/fit.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gptfit",
    .summary = "Train a GPT-2 on the moves from pgn2tokens, into a Hugging Face folder.",
    .example = "pgn2tokens games.pgn | gptfit --minutes 10 -o model",
};

// The popular recipe, with the schedule and clipping that the Trainer of transformers gives it.
void apply_classic_preset(const Command& command, gpt::Fit& fit) {
  const auto preset = [&command](std::string_view option, auto& target, auto value) {
    if (!command.given(option)) target = value;
  };
  train::Options& training = fit.training;
  preset("layers", fit.size.layers, 6U);
  preset("width", fit.size.width, 512U);
  preset("heads", fit.size.heads, 8U);
  preset("context", fit.size.context, 512U);
  preset("learning-rate", training.adamw.learning_rate, 5e-4);
  preset("weight-decay", training.adamw.weight_decay, 0.01);
  preset("schedule", training.schedule, train::Schedule::Linear);
  preset("warmup", training.warmup, 0.0);
  preset("optimiser", training.adamw.muon, false);
  preset("batch", training.batch, 8U);
  preset("test-share", training.test_share, 0.1);
  if (!command.given("epochs") && !command.given("minutes"))
    preset("steps", training.length, train::Length{.steps = 5000});
}

// A trained model needs only a nudge.
void apply_tuning_defaults(const Command& command, train::Options& training) {
  if (!command.given("learning-rate")) training.adamw.learning_rate = 0.0003;
  if (!command.given("weight-decay")) training.adamw.weight_decay = 0;
  if (!command.given("test-share")) training.test_share = 0.1;
  if (!command.given("steps") && !command.given("epochs") && !command.given("minutes"))
    training.length = {.epochs = 2, .minutes = 10};
}

void add_size(Command& command, gpt::Size& size) {
  const gpt::Config usual;
  const auto add = [&](std::string_view name, auto& target, std::size_t most, const std::string& help,
                       std::size_t value) {
    command.number(name, "N", target, 1, most, help + " (default: " + std::to_string(value) + ")");
  };
  add("layers", size.layers, gpt::Config::kMostLayers, "transformer blocks", usual.layers);
  add("width", size.width, gpt::Config::kWidest, "size of a token's state", usual.width);
  add("heads", size.heads, gpt::Config::kWidest, "attention heads; must divide the width", usual.heads);
  add("context", size.context, gpt::Config::kLongestContext, "most tokens seen at once", usual.context);
}

int run(Command& command) {
  gpt::Fit fit{.training = {.length = {.epochs = 3, .minutes = 10},
                            .batch = 16,
                            .adamw = {.learning_rate = 0.002, .weight_decay = 0.1, .clip = 1, .muon = true},
                            .schedule = train::Schedule::Linear,
                            .warmup = 0.05}};
  bool classic = false;
  command.output("DIR", fit.folder, "the folder to save the model in");
  command.choice("preset", classic, {{"small", false}, {"classic", true}}, "defaults of size and training");
  add_size(command, fit.size);
  command.number("dropout", "SHARE", fit.dropout, 0, 0.99F, "dropout, at each of GPT-2's three places");
  command.text("tokenizer", "FILE", fit.tokenizer_path, "take the vocabulary from this tokenizer.json");
  add_train_options(command, fit.training, "games");
  add_move_model_options(command, fit.training);
  command.flag("games", fit.reads_games,
               "read games, not tokens, and spell them as the model of --init does");
  command.repeated(
      "player", "NAME", [&fit](std::string_view name) { fit.player.emplace_back(name); },
      "the same, but learn this player's moves only; repeat it for other spellings");
  add_game_input(command, fit.input);
  command.parse();

  command.require("games", "init");
  command.require("player", "init");
  fit.reads_games = fit.reads_games || !fit.player.empty();
  if (fit.reads_games) apply_tuning_defaults(command, fit.training);
  if (classic) apply_classic_preset(command, fit);
  if (fit.folder.empty() || fit.folder == "-") throw UsageError("name the model's folder with -o DIR");
  if (command.given("init") && command.given("tokenizer"))
    throw UsageError("--tokenizer cannot go with --init, whose model has its own");
  while (fit.folder.size() > 1 && fit.folder.back() == '/') fit.folder.pop_back();
  finish_train_options(command, fit.training, fit.folder);
  fit.input.threads = fit.training.threads;
  fit_gpt(fit, command.log());
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
