#include "cli/engine_options.hpp"
#include "cli/options.hpp"
#include "review/annotate.hpp"
#include "review/review_table.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gamereview",
    .summary = "Write a row for each move, with what it lost and what peers lose there.",
    .example = "gamereview --player me export.pgn -o review.tsv",
};

int run(Command& command) {
  InputOptions input;
  review::ReviewSettings settings;
  engine::Spec& engine = settings.engine_spec;
  engine.command.clear();
  std::string output, annotated;
  command.list("columns", settings.columns, review::review_column_names(),
               "the columns (default: all but movetext and legal)");
  command.text("player", "NAME", settings.rows.player, "only the moves of this player");
  command.number("elo", "N", settings.rating, 1, 4000, "compare with players of this Lichess rating");
  add_move_selection(command, settings.rows.selection);
  add_opening_names(command, settings.rows.openings_path);
  command.side_output("annotated", annotated,
                      "also write the games with their bad moves marked; PGN by default");
  command.side_output("cache", settings.cache_path,
                      "keep the searches here, so that a later run needs them for new games only");
  add_engine(command, engine);
  add_search_limits(command, "", settings.limits);
  add_retries(command, settings.retries);
  add_jobs(command, settings.jobs);
  add_table_output(command, output);
  add_game_input(command, input);
  command.parse();
  if (!command.given("engine") && !command.given("model")) engine.model = "value";
  settings.engine = open_engine(command, engine);
  if (!settings.limits.any()) settings.limits = kDefaultLimits;

  Output out(output);
  if (!annotated.empty()) settings.annotated = std::make_shared<Output>(annotated);
  settings.annotated_format = review::format_for_marks(annotated);
  write_reviews(settings, input, out, command.log());
  if (settings.annotated) settings.annotated->finish();
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
