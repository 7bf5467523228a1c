#include <unistd.h>

#include <algorithm>

#include "cli/options.hpp"
#include "evaluation/prediction_stats.hpp"
#include "io/output.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "predstats",
    .summary = "Score predicted ratings, values or moves, with intervals and baselines.",
    .example = "knnpredict --model knn.safetensors games.pgn | predstats",
};

int run(Command& command) {
  evaluation::PredictionInput input;
  std::string output;
  command.files(input.paths);
  command.text("against", "FILE", input.against, "compare, row by row, with another model's predictions");
  command.number("from-ply", "N", input.selection.from_ply, 1, 65535, "score moves from this ply on");
  command.number("min-clock", "SECONDS", input.selection.min_clock, 0, 1e6,
                 "leave out moves made with less time on the clock");
  command.number("rating-band", "N", input.rating_band, 1, 10000, "width of the rating groups for moves");
  add_output(command, output);
  command.parse();
  if (input.against == "-" && std::count(input.paths.begin(), input.paths.end(), "-") > 0)
    throw UsageError("the two tables cannot both come from stdin");

  Output out(output);
  const std::string table = score_predictions(input, command.log()).table();
  out.write(output.empty() && isatty(STDOUT_FILENO) != 0 ? evaluation::aligned(table) : table);
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
