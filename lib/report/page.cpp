#include <fmt/core.h>

#include <cmath>

#include "base/version.hpp"
#include "io/display.hpp"
#include "report/layout.hpp"
#include "report/report.hpp"

namespace plypipe::report {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { max-width: 1380px; margin: 0 auto; padding: 8px clamp(8px, 2vw, 28px) 32px; background: #f4f5f7;
  color: #1c1e21; font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 20px 0 6px; font-size: 28px; line-height: 1.2; }
h2 { margin: 32px 0 12px; font-size: 21px; }
h3 { margin: 0 0 8px; font-size: 17px; }
h4 { margin: 0; font-size: 15px; color: #4a4f57; }
nav { display: flex; flex-wrap: wrap; gap: 2px 20px; margin-bottom: 16px; }
a { color: #005d91; }
.grid { display: grid; gap: 14px; grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr)); }
article, .overview { min-width: 0; padding: 12px; border: 1px solid #dcdfe4; border-radius: 8px; background: white; }
.wide { grid-column: 1 / -1; }
figure { min-width: 0; margin: 0; }
img { display: block; width: 100%; max-width: 520px; height: auto; }
figcaption { margin-top: 4px; }
.absent { margin: 8px 0; padding: 16px; border-radius: 6px; background: #f4f5f7; }
.note, footer { margin: 8px 0 0; color: #5a6069; font-size: 13px; }
footer { margin-top: 24px; }
.overview { box-sizing: border-box; width: fit-content; max-width: 100%; overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 3px 0 3px clamp(10px, 2vw, 28px); text-align: right; }
th[scope=col] { min-width: 5em; overflow-wrap: anywhere; }
tr + tr > * { border-top: 1px solid #eceef1; }
tr > :first-child { padding-left: 0; text-align: left; font-weight: normal; }
@media print { body { background: white; } article { break-inside: avoid; } nav { display: none; } }
</style>
)";

std::string overview(const std::vector<Tables>& datasets) {
  if (datasets.empty()) return "";
  std::string out = "<div class=\"overview\"><table>\n<tr><td></td>";
  for (const Tables& dataset : datasets)
    out += fmt::format("<th scope=\"col\">{}</th>", html_text(printable(dataset.name, 40)));
  out += "</tr>\n";
  const auto line = [&](std::string_view label, census::Total total,
                        std::string (*cell)(const census::StatRow&)) {
    out += fmt::format("<tr><th scope=\"row\">{}</th>", label);
    for (const Tables& dataset : datasets)
      out += fmt::format("<td>{}</td>", cell(dataset.stats->total(total)));
    out += "</tr>\n";
  };
  const auto share = [](const census::StatRow& row) { return percent(row.share); };
  line("Games", census::Games, [](const census::StatRow& row) { return with_commas(row.count); });
  line("With both ratings", census::Rated, share);
  line("With a time control", census::Timed, share);
  line("With an opening tag", census::WithOpening, share);
  line("White's score", census::Games, [](const census::StatRow& row) { return percent(row.score()); });
  line("Mean plies", census::Games, [](const census::StatRow& row) {
    return std::isnan(row.mean_plies) ? "-" : fmt::format("{:.1f}", row.mean_plies);
  });
  return out + "</table></div>\n";
}

std::string figure_html(const DrawnFigure& drawn, bool name_panels) {
  const Figure& figure = drawn.figure;
  const bool wide = figure.panels.size() > 1;
  const int height = lay_out(figure).height;
  std::string out = fmt::format("<article id=\"{}\"{}>\n<h3>{}</h3>\n<div class=\"grid\">\n", figure.name,
                                wide ? " class=\"wide\"" : "", html_text(figure.title));
  for (std::size_t i = 0; i < figure.panels.size(); ++i) {
    const Panel& panel = figure.panels[i];
    out += "<figure>\n";
    if (name_panels) out += fmt::format("<h4>{}</h4>\n", html_text(panel.name));
    if (panel.drawn()) {
      out += fmt::format(
          "<img width=\"{}\" height=\"{}\" alt=\"{}: {}\" src=\"data:image/svg+xml;base64,{}\">\n",
          kPanelWidth, height, html_text(figure.title), html_text(panel.name), base64(drawn.panel_svgs[i]));
      out += fmt::format("<figcaption>{}</figcaption>\n", html_text(panel.sentence));
    } else {
      out += fmt::format("<p class=\"absent\">{}</p>\n", html_text(panel.sentence));
    }
    out += "</figure>\n";
  }
  out += "</div>\n";
  if (figure.drawn() && !figure.note.empty())
    out += fmt::format("<p class=\"note\">{}</p>\n", html_text(figure.note));
  return out + "</article>\n";
}

}  // namespace

std::string page_html(std::string_view title, const Sources& sources, const std::vector<Section>& sections) {
  std::string out =
      fmt::format("{0}<title>{1}</title>\n</head>\n<body>\n<h1>{1}</h1>\n<nav>\n", kHead, html_text(title));
  for (const Section& section : sections)
    out += fmt::format("<a href=\"#{}\">{}</a>\n", section.id, section.title);
  out += "</nav>\n<main>\n" + overview(sources.datasets);
  if (sections.empty()) out += "<p>There are no games and no results to show.</p>\n";
  for (const Section& section : sections) {
    out += fmt::format("<section id=\"{}\">\n<h2>{}</h2>\n<div class=\"grid\">\n", section.id, section.title);
    for (const DrawnFigure& drawn : section.figures)
      out += figure_html(drawn, sources.datasets.size() != 1 ||
                                    drawn.figure.panels.front().name != sources.datasets.front().name ||
                                    drawn.figure.panels.size() > 1);
    out += "</div>\n</section>\n";
  }
  for (const std::string& problem : sources.problems)
    out += fmt::format("<p class=\"note\">Left out: {}.</p>\n", html_text(problem));
  return out + fmt::format(
                   "</main>\n<footer>Made by plypipe {}. A score counts a win as 1 and a draw as a half. "
                   "Points that would rest on "
                   "very few games are left out.</footer>\n</body>\n</html>\n",
                   kVersion);
}

}  // namespace plypipe::report
