#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/figure.hpp"

// Where things go in a panel, in pixels from its top left corner, and how they look.

namespace plypipe::report {

// A panel is as narrow as a phone, and panels stand side by side where there is room.
inline constexpr int kPanelWidth = 420;
inline constexpr int kFontSize = 13;
inline constexpr double kLetterWidth = 7.4;  // Generous, as the font is the reader's.
inline constexpr int kRowHeight = 31, kLineHeight = 18, kSampleWidth = 24;

struct Scale {
  double low = 0, high = 1, step = 1;
};

struct Style {
  std::string_view color;
  int shape = 7;  // Gnuplot's point type.
};

struct LegendEntry {
  std::string text;
  int left = 0, line = 0;
};

struct PanelLayout {
  Scale x, y;
  std::vector<Style> styles;  // These two have an entry a series.
  std::vector<LegendEntry> legend;
};

// All panels of a figure have one frame, so that their axes line up.
struct Layout {
  int left = 0, right = 0, top = 0, bottom = 0;  // Of the axes.
  int legend_top = 0, height = 0;
  std::size_t rows = 0;
  std::vector<PanelLayout> panels;
};

Layout lay_out(const Figure& figure);

// Round ends and at most seven steps.
Scale round_scale(double low, double high, double least_step);

}  // namespace plypipe::report
