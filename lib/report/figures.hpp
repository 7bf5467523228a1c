#pragma once

#include <functional>
#include <span>
#include <vector>

#include "report/sources.hpp"

// What each figure shows, and its sentences.

namespace plypipe::report {

using Datasets = std::span<const Tables>;

std::vector<Figure> rating_figures(Datasets datasets);   // Ratings, colours and gaps.
std::vector<Figure> opening_figures(Datasets datasets);  // First moves and openings.
std::vector<Figure> game_figures(Datasets datasets);     // Lengths, endings, years and players.
std::vector<Figure> map_figures(Datasets datasets);
std::vector<Figure> knn_figures(Datasets datasets);
std::vector<Figure> score_figures(std::span<const Tables> results);   // Some may have no panels.
std::vector<Figure> result_figures(std::span<const Tables> results);  // Those, with losses and matches.

// Parts that the figures share.

inline constexpr std::string_view kIntervalsNote = "Lines through the points are 95% intervals.";

// Gives the figure a panel for each dataset; `draw` is not called for one without games.
Figure with_panels(Figure figure, Datasets datasets,
                   const std::function<Panel(const census::GameStats&)>& draw);
Series columns(std::string name, const census::StatRows& bins, double width);
// The bins between two quantiles. A few outliers would squeeze all the rest into a corner.
census::StatRows between(census::StatRows bins, double low_share, double high_share);

enum class Viewpoint { White, Player };
// Bars as long as the rows' shares, each divided by result.
Panel result_bars(const census::StatRows& rows, Viewpoint viewpoint,
                  const std::function<std::string(const census::StatRow&)>& remark);

// A share that rests on fewer than so many of the games is noise, and is left out.
std::uint64_t enough_of(std::uint64_t games);

std::optional<double> middle_of_band(std::string_view band);  // Of "1400-1599" or "3400+".

}  // namespace plypipe::report
