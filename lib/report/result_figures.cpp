// Training logs and matches.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/display.hpp"
#include "report/figures.hpp"
#include "stats/elo.hpp"

namespace plypipe::report {
namespace {

constexpr std::size_t kMostLossPoints = 400;

Series loss_series(std::string name, const std::vector<LossRow>& rows, double LossRow::* loss) {
  std::vector<Point> all;
  for (const LossRow& row : rows)
    if (std::isfinite(row.*loss)) all.push_back({row.step, row.*loss});
  Series series{std::move(name), Mark::Line};
  const std::size_t shown = std::min(all.size(), kMostLossPoints);
  for (std::size_t i = 0; i < shown; ++i)
    series.points.push_back(all[shown == 1 ? 0 : i * (all.size() - 1) / (shown - 1)]);
  return series;
}

Panel loss_panel(const std::vector<LossRow>& rows) {
  Panel panel;
  panel.add(loss_series("training", rows, &LossRow::train));
  panel.add(loss_series("held out", rows, &LossRow::test));
  if (!panel.drawn()) return {.sentence = "The log holds no losses."};

  const bool held_out = panel.series.back().name == "held out";
  const auto loss = held_out ? &LossRow::test : &LossRow::train;
  const Point &first = panel.series.back().points.front(), &last = panel.series.back().points.back();
  panel.sentence =
      fmt::format("The {} loss is {:.4g} at step {:.0f}", held_out ? "held-out" : "training", last.y, last.x);
  if (first.x < last.x) panel.sentence += fmt::format(", from {:.4g} at step {:.0f}", first.y, first.x);
  LossRow best{last.x, last.y, last.y};
  for (const LossRow& row : rows)
    if (row.*loss < best.*loss) best = row;
  if (held_out && best.test < last.y)
    panel.sentence += fmt::format("; its lowest was {:.4g}, at step {:.0f}", best.test, best.step);
  panel.sentence += '.';
  if (!std::isfinite(rows.back().train) && !std::isfinite(rows.back().test))
    panel.sentence += " The last row of the log has no finite loss.";
  return panel;
}

// A match is named "A against B", "against B" or "round 3".
std::string side_of(const MatchRow& match) {
  const std::size_t against = match.name.find(" against ");
  return against == std::string::npos ? "The model" : match.name.substr(0, against);
}

std::string occasion(const MatchRow& match) {
  if (match.name.starts_with("against ")) return match.name;
  return (match.name.find(" against ") == std::string::npos ? "in " : "for ") + match.name;
}

std::string match_sentence(const std::vector<MatchRow>& matches) {
  const auto count = [&](const auto& holds) { return std::count_if(matches.begin(), matches.end(), holds); };
  const auto won = count([](auto& match) { return match.elo.low > 0; });
  const auto lost = count([](auto& match) { return match.elo.high < 0; });
  if (matches.size() > 1) {
    const auto [worst, best] = std::minmax_element(
        matches.begin(), matches.end(), [](auto& a, auto& b) { return a.elo.value < b.elo.value; });
    return fmt::format(
        "The scores run from {} {} to {} {}. Of {} matches, {} clearly won, {} clearly lost and {} too "
        "close to tell.",
        percent(score_of_elo(worst->elo.value)), occasion(*worst), percent(score_of_elo(best->elo.value)),
        occasion(*best), matches.size(), std::to_string(won) + (won == 1 ? " is" : " are"), lost,
        std::ssize(matches) - won - lost);
  }
  const MatchRow& match = matches.front();
  return fmt::format("{} scores {} ({} to {}) in {}: {}.", side_of(match),
                     percent(score_of_elo(match.elo.value)), percent(score_of_elo(match.elo.low)),
                     percent(score_of_elo(match.elo.high)),
                     counted(match.wins + match.draws + match.losses, "game"),
                     won > 0    ? "clearly the stronger side"
                     : lost > 0 ? "clearly the weaker side"
                                : "too close to tell which side is stronger");
}

// The score is taken from the Elo, so that it rests on the same games as its interval.
Panel match_panel(const std::vector<MatchRow>& matches) {
  if (matches.empty()) return {.sentence = "The table holds no matches."};
  Panel panel{.sentence = match_sentence(matches)};
  Series scores{"score, with its 95% interval", Mark::Estimates};
  for (const MatchRow& match : matches) {
    scores.points.push_back({100 * score_of_elo(match.elo.value), 1.0 * panel.rows.size(),
                             100 * score_of_elo(match.elo.low), 100 * score_of_elo(match.elo.high)});
    panel.rows.push_back({match.name, fmt::format("+{} ={} -{}", match.wins, match.draws, match.losses)});
  }
  panel.add(std::move(scores));
  return panel;
}

}  // namespace

std::vector<Figure> result_figures(std::span<const Tables> results) {
  Figure losses{"losses",
                "Loss in training",
                "Each run has its own axes.",
                {.label = "training steps", .low = 0, .least_step = 1, .shared = false},
                {.label = "mean loss (the trainer's unit)", .shared = false}};
  Figure matches{"matches",
                 "Match scores",
                 "The score is that of the side named first, or else of the model. Beside it are its wins, "
                 "draws and losses.",
                 {.label = "score (%)", .low = 0, .high = 100, .even = 50}};
  const auto add = [](Figure& figure, const Tables& source, Panel panel) {
    panel.name = source.name;
    figure.panels.push_back(std::move(panel));
  };
  for (const Tables& source : results) {
    if (source.losses) add(losses, source, loss_panel(*source.losses));
    if (source.matches) add(matches, source, match_panel(*source.matches));
  }
  std::vector<Figure> figures = score_figures(results);
  figures.insert(figures.begin(), std::move(losses));
  figures.push_back(std::move(matches));
  std::erase_if(figures, [](const Figure& figure) { return figure.panels.empty(); });
  return figures;
}

}  // namespace plypipe::report
