#include "report/report.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "io/display.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "report/figures.hpp"
#include "report/gnuplot.hpp"

namespace plypipe::report {
namespace {

std::vector<Section> choose_figures(const Sources& sources) {
  std::vector<Section> sections;
  const auto add = [&](std::string id, std::string title, std::initializer_list<std::vector<Figure>> groups) {
    Section section{std::move(id), std::move(title)};
    for (const std::vector<Figure>& group : groups)
      for (const Figure& figure : group) section.figures.push_back({figure});
    if (!section.figures.empty()) sections.push_back(std::move(section));
  };
  const Datasets datasets = sources.datasets;
  if (std::any_of(datasets.begin(), datasets.end(),
                  [](auto& dataset) { return dataset.stats->total(census::Games).count > 0; })) {
    add("ratings-and-results", "Ratings and results", {rating_figures(datasets)});
    add("first-moves-and-openings", "First moves and openings", {opening_figures(datasets)});
    add("games-and-players", "Games and players", {game_figures(datasets)});
    add("models", "Models of these games", {knn_figures(datasets), map_figures(datasets)});
  }
  add("training-and-matches", "Training and matches", {result_figures(sources.results)});
  return sections;
}

std::set<std::string> names_in_index(const std::string& path) {
  std::set<std::string> names;
  if (!std::filesystem::exists(path)) return names;
  TsvReader index(open_text(path, Log::silent()));
  while (index.next()) names.emplace(index.text(index.column("plot")));
  std::erase_if(names, [](const std::string& name) { return name.find('/') != std::string::npos; });
  return names;
}

}  // namespace

std::vector<Section> draw_sections(const Sources& sources, bool whole_figures) {
  std::vector<Section> sections = choose_figures(sources);
  std::vector<std::string> scripts;
  std::vector<std::string*> targets;
  const auto order = [&](std::string script, std::string& target) {
    scripts.push_back(std::move(script));
    targets.push_back(&target);
  };
  for (Section& section : sections) {
    for (auto& [figure, panel_svgs, svg, png] : section.figures) {
      panel_svgs.resize(figure.panels.size());
      for (std::size_t i = 0; i < figure.panels.size(); ++i)
        if (figure.panels[i].drawn()) order(panel_script(figure, i), panel_svgs[i]);
      if (!whole_figures || !figure.drawn()) continue;
      order(figure_script(figure, Picture::Svg), svg);
      order(figure_script(figure, Picture::Png), png);
    }
  }
  std::vector<std::string> pictures = run_gnuplot(scripts);
  for (std::size_t i = 0; i < pictures.size(); ++i) *targets[i] = std::move(pictures[i]);
  return sections;
}

void save_figures(const std::vector<Section>& sections, const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw Error(folder, "cannot create: " + error.message());

  std::set<std::string> stale = names_in_index(folder + "/index.tsv");
  std::string index = "plot\ttitle\tpanel\tsentence\n";
  for (const Section& section : sections) {
    for (const auto& [figure, panel_svgs, svg, png] : section.figures) {
      if (!figure.drawn()) continue;
      const std::string path = folder + '/' + figure.name;
      write_file(path + ".svg", svg);
      write_file(path + ".png", png, Output::Content::Binary);
      write_file(path + ".csv", figure_csv(figure));
      stale.erase(figure.name);
      for (const Panel& panel : figure.panels)
        TsvRow(index)
            .add(figure.name)
            .add(figure.title)
            .add(printable(panel.name))
            .add(printable(panel.sentence))
            .end();
    }
  }
  for (const std::string& name : stale)
    for (const char* ending : {".svg", ".png", ".csv"})
      std::filesystem::remove(std::filesystem::path(folder) / (name + ending));
  write_file(folder + "/index.tsv", index);
}

}  // namespace plypipe::report
