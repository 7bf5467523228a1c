#pragma once

#include <string>

#include "report/figure.hpp"

// Gnuplot commands that draw one picture to stdout. They hold their data, and name no file.

namespace plypipe::report {

enum class Picture { Svg, Png };

std::string panel_script(const Figure& figure, std::size_t panel);  // SVG, without the titles.
std::string figure_script(const Figure& figure, Picture picture);   // All panels, under their titles.

}  // namespace plypipe::report
