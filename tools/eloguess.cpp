#include "cli/options.hpp"
#include "rating/guess.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "eloguess",
    .summary = "Guess both players' ratings from the moves and the result alone.",
    .example = "eloguess --by-player games.pgn",
};

int run(Command& command) {
  std::string name = "human", output;
  bool by_player = false;
  std::optional<std::size_t> most_games;
  InputOptions input;
  command.text("model", "MODEL", name, "a model from elofit, or the shipped human");
  command.flag("by-player", by_player, "pool each player's games into one row");
  command.number("max-games", "N", most_games, 1, 1'000'000'000, "pool only the first N games of each");
  add_table_output(command, output);
  add_threads(command, input.threads);
  add_game_input(command, input);
  command.parse();
  if (most_games && !by_player) throw UsageError("--max-games goes with --by-player");

  const policy::Model model = policy::load_model(name);
  if (!model.rater) throw Error(name, "this policy has not learned to guess ratings; pass it through elofit");
  Output out(output);
  if (by_player) {
    rating::guess_by_player(model, input, most_games, out, command.log());
  } else {
    rating::guess_by_game(model, input, out, command.log());
  }
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
