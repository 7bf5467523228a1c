#include <unistd.h>

#include <algorithm>

#include "cli/options.hpp"
#include "evaluation/prediction_stats.hpp"
#include "evaluation/time_stats.hpp"
#include "io/file.hpp"
#include "io/output.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "predstats",
    .summary = "Score predicted ratings, values or moves, with intervals and baselines.",
    .example = "knnpredict --model knn.safetensors games.pgn | predstats",
};

// An argument is NAME=FILE unless a file has that whole name. Tables of one name are read as one.
std::vector<evaluation::ModelTables> name_tables(const std::vector<std::string>& arguments,
                                                 const std::string& against) {
  std::vector<evaluation::ModelTables> models;
  int from_stdin = 0;
  const auto add = [&](const std::string& name, const std::string& path) {
    if (path == "-" && ++from_stdin > 1 && models.front().name != name)
      throw UsageError("the two tables cannot both come from stdin");
    const auto model = std::ranges::find(models, name, &evaluation::ModelTables::name);
    (model == models.end() ? models.emplace_back(evaluation::ModelTables{name}) : *model)
        .paths.push_back(path);
  };
  for (const std::string& argument : arguments) {
    const std::size_t sign = argument.find('=');
    const bool named = sign != std::string::npos && sign > 0 && !exists(argument);
    add(named ? argument.substr(0, sign) : "model", named ? argument.substr(sign + 1) : argument);
  }
  if (!against.empty()) add("other", against);
  if (models.size() > evaluation::PredictionInput::kMostModels)
    throw UsageError("at most 256 models can be compared");
  return models;
}

int run(Command& command) {
  evaluation::PredictionInput input;
  std::vector<std::string> tables;
  std::string against, output;
  bool times = false;
  command.files(tables);
  command.text("against", "FILE", against,
               "compare with another model's predictions; NAME=FILE names any number");
  add_move_selection(command, input.selection);
  command.number("rating-band", "N", input.rating_band, 1, 10000, "width of the rating groups for moves");
  command.flag("times", times, "give the correlation of predicted and real times in place of the scores");
  add_table_output(command, output);
  command.parse();
  for (const std::string name : {"against", "from-ply", "min-clock", "rating-band"})
    command.refuse_both("times", name);
  input.models = name_tables(tables, against);

  Output out(output);
  const std::string table = times ? evaluation::time_correlation_table(tables, command.log())
                                  : score_predictions(input, command.log()).table();
  out.write(output.empty() && isatty(STDOUT_FILENO) != 0 ? aligned(table) : table);
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
