#pragma once

#include <string>
#include <vector>

#include "report/figure.hpp"

namespace plypipe::report {

// Runs the scripts in one gnuplot from PATH, and returns the picture that each one drew.
std::vector<std::string> run_gnuplot(const std::vector<std::string>& scripts);

// Gnuplot commands that draw one picture to stdout. They hold their data, and name no file.

enum class Picture { Svg, Png };

std::string panel_script(const Figure& figure, std::size_t panel);  // SVG, without the titles.
std::string figure_script(const Figure& figure, Picture picture);   // All panels, under their titles.

}  // namespace plypipe::report
