#include "cli/options.hpp"
#include "policy/train/fit.hpp"

namespace plypipe::cli {
namespace {

using policy::NetworkSize;

constexpr ToolInfo kTool{
    .name = "policyfit",
    .summary = "Train a model of people's moves, or adapt one to a player or a style.",
    .example = "policyfit --init human --player me games.pgn -o me.safetensors",
};

// A trained model needs only a nudge.
void apply_adapting_defaults(const Command& command, train::Options& training) {
  for (const char* option :
       {"width", "layers", "shortlist", "player-games", "know", "architecture", "warm-start"})
    if (command.given(option))
      throw UsageError(std::string("--") + option + " cannot go with --init, whose model has its own");
  if (!command.given("learning-rate")) training.adamw.learning_rate = 0.0005;
  if (!command.given("optimiser")) training.adamw.muon = false;
  if (!command.given("batch")) training.batch = 8;
  if (!command.given("weight-decay")) training.adamw.weight_decay = 0;
  if (!command.given("test-share")) training.test_share = 0.1;
  if (!command.given("steps") && !command.given("epochs") && !command.given("minutes"))
    training.length = {.epochs = 3, .minutes = 2.5};
}

int run(Command& command) {
  policy::Fit fit{
      .training = {
          .length = {.epochs = 4, .minutes = 60},
          .batch = 24,
          .adamw = {.learning_rate = 0.004, .weight_decay = 0.05, .clip = 1, .beta2 = 0.99, .muon = true},
          .schedule = train::Schedule::Linear}};
  add_output(command, fit.model_path);
  command.repeated(
      "player", "NAME", [&fit](std::string_view name) { fit.player.emplace_back(name); },
      "learn this player's moves only; repeat it for other spellings");
  command.number("from-ply", "N", fit.from_ply, 1, 65535, "learn moves from this ply on");
  command.number("approved", "SHARE", fit.approved, 0, 1,
                 "in games with shares, learn only this part of the positions whose move was good");
  command.number("architecture", "N", fit.architecture, 1, kPolicyKind.version,
                 "1 knows no clocks, never resigns and calculates less (default: 2)");
  command.text("warm-start", "MODEL", fit.warm_start,
               "give a new model the size and first weights of this one");
  command.number("width", "N", fit.width, NetworkSize::kWidthStep, NetworkSize::kWidest,
                 "size of a move's state; a multiple of 32");
  command.number("layers", "N", fit.layers, 0, NetworkSize::kMostLayers,
                 "layers that compare moves (default: 2, or those of --warm-start)");
  command.number("shortlist", "N", fit.shortlist, 1, nn::SetAttention::kLargestSet,
                 "moves that they compare");
  command.text("value", "MODEL", fit.value_model,
               "the value network that probes each move (default: value, or that of --init)");
  command.number("player-games", "N", fit.player_games, 1, 1'000'000'000,
                 "know players by name who have so many games, except online accounts");
  command.repeated(
      "know", "NAME", [&fit](std::string_view name) { fit.known.emplace_back(name); },
      "know this player by name too; may be repeated");
  add_train_options(command, fit.training, "games");
  add_move_model_options(command, fit.training);
  add_game_input(command, fit.input);
  command.parse();

  if (command.given("init")) apply_adapting_defaults(command, fit.training);
  for (const char* option : {"width", "shortlist"}) command.refuse_both(option, "warm-start");
  if (fit.width % NetworkSize::kWidthStep != 0) throw UsageError("--width must be a multiple of 32");
  command.refuse_both("know", "player");
  finish_train_options(command, fit.training, fit.model_path);
  require_writable(fit.model_path, Output::Content::Binary);
  fit.input.threads = fit.training.threads;
  policy::fit_policy(fit, command.log());
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
