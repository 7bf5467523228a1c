#include <fmt/format.h>
#include <unistd.h>

#include "cli/options.hpp"
#include "report/datasets.hpp"
#include "report/report.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gamereport",
    .operands = "[[NAME=]FILE...]",
    .summary = "Draw tables of games, trainings, matches and reviews as one HTML page.",
    .example = "gamestats games.pgn | gamereport -o report.html",
};

int run(Command& command) {
  std::vector<std::string> operands, result_folders;
  std::string title = "Chess games", plots, output;
  bool list_datasets = false;
  command.files(operands);
  command.repeated(
      "results", "DIR", [&](auto folder) { result_folders.emplace_back(folder); },
      "add the losses, scores and matches found in DIR and below; may be repeated");
  command.text("plots", "DIR", plots, "also save each plot in DIR as SVG, PNG and CSV");
  command.text("title", "TEXT", title, "the page's title");
  command.flag("datasets", list_datasets, "only group files of games by name, for report.mk");
  add_output(command, output);
  command.writes({"html"});
  command.parse();

  if (list_datasets) {
    std::string lines;
    for (const report::Dataset& dataset : report::group_files(operands))
      lines += fmt::format("{}={}={}\n", dataset.folder, dataset.name, join(dataset.files, "="));
    write_file(output, lines);
    return 0;
  }

  Output out(output);
  report::Sources sources;
  for (const std::string& folder : result_folders) sources.search(folder, command.log());
  if (!result_folders.empty() && isatty(STDIN_FILENO) != 0) std::erase(operands, "-");
  for (const std::string& operand : operands) sources.add_operand(operand, command.log());
  const std::vector<report::Section> sections = draw_sections(sources, !plots.empty());
  out.write(page_html(title, sources, sections));
  out.finish();
  if (!plots.empty()) save_figures(sections, plots);
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
