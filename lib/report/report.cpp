#include "report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "base/version.hpp"
#include "io/display.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "report/board.hpp"
#include "report/figures.hpp"
#include "report/gnuplot.hpp"
#include "report/layout.hpp"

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
  for (const Tables& source : sources.results)
    if (source.review) add("peers", "Beside peers of the same rating", {review_figures(*source.review)});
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

constexpr std::string_view kStyle =
#include <report/report.css.inc>
    ;

constexpr std::string_view kPage = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; {policy}">
<style>{style}{board_style}</style>
<title>{title}</title>
</head>
<body>
<h1>{title}</h1>
<nav>
{nav}</nav>
<main>
{main}</main>
<footer>Made by plypipe {version}. A score counts a win as 1 and a draw as a half. Points that would rest on very few games are left out.</footer>
{script}</body>
</html>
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
  line("With a named opening", census::WithOpening, share);
  line("White's score", census::Games, [](const census::StatRow& row) { return percent(row.score()); });
  line("Mean plies", census::Games, [](const census::StatRow& row) {
    return std::isnan(row.mean_plies) ? "-" : fmt::format("{:.1f}", row.mean_plies);
  });
  return out + "</table></div>\n";
}

std::string figure_html(const DrawnFigure& drawn, bool name_panels) {
  const Figure& figure = drawn.figure;
  // Beside plots, a dataset that has none gets a line and not an empty box.
  const auto has_box = [&](const Panel& panel) { return panel.drawn() || !figure.drawn(); };
  const bool wide = std::ranges::count_if(figure.panels, has_box) > 1;
  const int height = lay_out(figure).height;
  std::string out = fmt::format("<article id=\"{}\"{}>\n<h3>{}</h3>\n<div class=\"grid\">\n", figure.name,
                                wide ? " class=\"wide\"" : "", html_text(figure.title));
  for (std::size_t i = 0; i < figure.panels.size(); ++i) {
    const Panel& panel = figure.panels[i];
    if (!has_box(panel)) continue;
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
  for (const Panel& panel : figure.panels)
    if (!has_box(panel))
      out += fmt::format("<p class=\"note\">{}: {}</p>\n", html_text(panel.name), html_text(panel.sentence));
  if (figure.drawn() && !figure.note.empty())
    out += fmt::format("<p class=\"note\">{}</p>\n", html_text(figure.note));
  return out + "</article>\n";
}

std::string findings_html(const Review& review, bool fills_the_page) {
  std::string out;
  if (!fills_the_page && !review.games.empty())
    out = fmt::format("<h2>A review for {}</h2>\n",
                      review.is_of_one_player() ? html_text(review.games.front().player) : "the players");
  out += "<ol class=\"findings\">\n";
  for (const std::string& finding : findings(review)) out += fmt::format("<li>{}</li>\n", html_text(finding));
  return out +
         "</ol>\n<p class=\"note\">Winning chances run from 0 to 100. The peers are a model of Lichess "
         "players "
         "of the same rating, put in the same positions with the same time left.</p>\n";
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
  write_file(folder + "/index.tsv", index);
  publish_outputs();
  for (const std::string& name : stale)
    for (const char* ending : {".svg", ".png", ".csv"})
      std::filesystem::remove(std::filesystem::path(folder) / (name + ending));
}

std::string page_html(std::string_view title, const Sources& sources, const std::vector<Section>& sections) {
  std::string nav, main = overview(sources.datasets), games, found, lessons, puzzles;
  const auto add = [&](std::string_view id, std::string_view heading, const std::string& articles) {
    if (articles.empty()) return;
    nav += fmt::format("<a href=\"#{}\">{}</a>\n", id, heading);
    main += fmt::format("<section id=\"{}\">\n<h2>{}</h2>\n<div class=\"grid\">\n{}</div>\n</section>\n", id,
                        heading, articles);
  };
  for (const Tables& source : sources.results) {
    if (source.game) games += game_html(*source.game, source.name);
    if (source.review) found += findings_html(*source.review, sources.datasets.empty());
    if (source.review) lessons += lessons_html(*source.review);
    if (source.puzzles) puzzles += puzzles_html(*source.puzzles);
  }
  add("games", "On the board", games);
  main += found;
  for (const Section& section : sections) {
    std::string articles;
    for (const auto& drawn : section.figures) {
      const std::vector<Panel>& panels = drawn.figure.panels;
      const bool is_of_the_dataset =
          sources.datasets.size() == 1 && panels.front().name == sources.datasets.front().name;
      articles +=
          figure_html(drawn, panels.size() > 1 || !(is_of_the_dataset || panels.front().name.empty()));
    }
    add(section.id, section.title, articles);
  }
  add("lessons", "Lessons", lessons);
  add("puzzles", "Puzzles", puzzles);
  if (nav.empty() && sources.results.empty()) main += "<p>There are no games and no results to show.</p>\n";
  for (const std::string& problem : sources.problems)
    main += fmt::format("<p class=\"note\">Left out: {}.</p>\n", html_text(problem));

  const bool has_boards = !(games + lessons + puzzles).empty();
  return fmt::format(
      kPage, fmt::arg("title", html_text(title)), fmt::arg("nav", nav), fmt::arg("main", main),
      fmt::arg("version", kVersion), fmt::arg("style", kStyle), fmt::arg("board_style", board_style()),
      fmt::arg("policy", has_boards ? board_script_policy() : ""),
      fmt::arg("script", has_boards ? fmt::format("<script>{}</script>\n", board_script()) : ""));
}

}  // namespace plypipe::report
