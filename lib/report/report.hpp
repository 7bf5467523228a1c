#pragma once

#include <string>
#include <vector>

#include "report/sources.hpp"

namespace plypipe::report {

struct DrawnFigure {
  Figure figure;
  std::vector<std::string> panel_svgs;  // Empty for a panel that is only a sentence.
  std::string svg, png;                 // Of the whole figure, if they were asked for.
};

struct Section {
  std::string id, title;
  std::vector<DrawnFigure> figures;
};

// Chooses the figures and has gnuplot draw them. No section is empty.
std::vector<Section> draw_sections(const Sources& sources, bool whole_figures);

// One page that needs no other file. Its only script is that of the boards.
std::string page_html(std::string_view title, const Sources& sources, const std::vector<Section>& sections);

// Saves each figure as SVG, PNG and CSV, lists them in index.tsv, and removes those that only the last list
// had.
void save_figures(const std::vector<Section>& sections, const std::string& folder);

}  // namespace plypipe::report
