#include <unistd.h>

#include "cli/options.hpp"
#include "report/report.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gamereport",
    .operands = "[[NAME=]FILE...]",
    .summary = "Draw the tables of gamestats, and results of training and matches, as one HTML page.",
    .example = "gamestats games.pgn | gamereport -o report.html",
};

int run(Command& command) {
  std::vector<std::string> operands, result_folders;
  std::string title = "Chess games", plots, output;
  command.files(operands);
  command.repeated(
      "results", "DIR", [&](auto folder) { result_folders.emplace_back(folder); },
      "add the losses, scores and matches found in DIR and below; may be repeated");
  command.text("plots", "DIR", plots, "also save each plot in DIR as SVG, PNG and CSV");
  command.text("title", "TEXT", title, "the page's title");
  add_output(command, output);
  command.parse();

  Output out(output);
  report::Sources sources;
  for (const std::string& folder : result_folders) sources.search(folder, command.log());
  if (!result_folders.empty() && isatty(STDIN_FILENO) != 0) std::erase(operands, "-");
  for (const std::string& operand : operands) sources.add_operand(operand, command.log());
  const std::vector<report::Section> sections = draw_sections(sources, !plots.empty());
  if (!plots.empty()) save_figures(sections, plots);
  out.write(page_html(title, sources, sections));
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
