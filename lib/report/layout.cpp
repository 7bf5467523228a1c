#include "report/layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "io/display.hpp"

namespace plypipe::report {
namespace {

// Okabe and Ito's colours, which colour-blind readers can tell apart, each with its own shape as well.
constexpr std::array<Style, 7> kPalette{{{"#0072B2", 7},
                                         {"#E69F00", 5},
                                         {"#009E73", 9},
                                         {"#CC79A7", 13},
                                         {"#56B4E9", 11},
                                         {"#D55E00", 15},
                                         {"#000000", 6}}};
// By Ink, from Win.
constexpr std::array<Style, 5> kInks{{kPalette[1], {"#BBBBBB"}, kPalette[0], {"#DDDDDD"}, {"#444444"}}};

struct Extent {
  double low = census::kUnknown, high = census::kUnknown;

  void add(double value) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }

  Scale scale(const Axis& axis) {
    add(axis.low.value_or(census::kUnknown));
    add(axis.high.value_or(census::kUnknown));
    return std::isnan(low) ? Scale() : round_scale(low, high, axis.least_step);
  }

  // Ends near the data, where round ends would waste much of a narrow panel.
  Scale tight_scale(const Axis& axis) {
    const Scale round = scale(axis);
    const double margin = std::fmax((high - low) / 25, (round.high - round.low) / 50);
    if (!(high - low > 2 * round.step)) return round;
    return {std::max(round.low, low - margin), std::min(round.high, high + margin), round.step};
  }
};

struct Extents {
  Extent x, y;

  void add(const Panel& panel) {
    std::vector<double> stacked(panel.rows.size());
    Extent& values = panel.rows.empty() ? y : x;
    for (const Series& series : panel.series) {
      for (const Point& point : series.points) {
        const double end =
            series.mark == Mark::Bars ? stacked[static_cast<std::size_t>(point.y)] += point.x : point.x;
        x.add(end - series.width / 2);
        x.add(end + series.width / 2);
        y.add(point.y);
        values.add(point.low);
        values.add(point.high);
      }
    }
  }
};

// A name keeps its colour from panel to panel, as far as the colours go round.
std::vector<Style> styles_of(const Panel& panel, std::map<std::string, std::size_t>& given) {
  std::vector<Style> styles(panel.series.size());
  std::array<bool, kPalette.size()> taken{};
  const auto take = [&](std::size_t series, std::size_t color) {
    styles[series] = kPalette[color];
    taken[color] = true;
  };
  for (std::size_t i = 0; i < styles.size(); ++i) {
    const Series& series = panel.series[i];
    const auto known = given.find(series.name);
    if (series.ink != Ink::Automatic) {
      styles[i] = kInks[static_cast<std::size_t>(series.ink) - 1];
    } else if (known != given.end() && !taken[known->second]) {
      take(i, known->second);
    }
  }
  for (std::size_t i = 0; i < styles.size(); ++i) {
    if (!styles[i].color.empty()) continue;
    std::size_t color = given.size() % kPalette.size();
    for (std::size_t tries = 0; tries < kPalette.size() && taken[color]; ++tries)
      color = (color + 1) % kPalette.size();
    given.emplace(panel.series[i].name, color);
    take(i, color);
  }
  return styles;
}

std::vector<LegendEntry> legend_of(const Panel& panel) {
  constexpr int kMargin = 8, kGap = 12;
  std::vector<LegendEntry> legend;
  int left = kMargin, line = 0;
  for (const Series& series : panel.series) {
    std::string text = printable(series.name, 48);
    const int width = kSampleWidth + static_cast<int>(kLetterWidth * columns_of(text));
    if (left > kMargin && left + width > kPanelWidth) {
      left = kMargin;
      ++line;
    }
    legend.push_back({std::move(text), left, line});
    left += width + kGap;
  }
  return legend;
}

}  // namespace

Scale round_scale(double low, double high, double least_step) {
  if (high - low <= 1e-6 * std::max(1.0, std::abs(high))) {
    const double room = std::max(1.0, std::abs(high) / 1000);
    low -= low == 0 ? 0 : room;
    high += room;
  }
  constexpr double kSlack = 1e-4;  // Rounded shares may add up to a little over 100%.
  for (double unit = std::pow(10, std::floor(std::log10((high - low) / 7)));; unit *= 10) {
    for (const double step : {unit, 2 * unit, 5 * unit}) {
      const double first = std::floor(low / step + kSlack), last = std::ceil(high / step - kSlack);
      if (step >= least_step && last - first <= 7) return {first * step, last * step, step};
    }
  }
}

Layout lay_out(const Figure& figure) {
  Layout layout;
  std::map<std::string, std::size_t> colors;
  int legend_lines = 1;
  Extents all;
  for (const Panel& panel : figure.panels) all.add(panel);
  for (const Panel& panel : figure.panels) {
    PanelLayout& own = layout.panels.emplace_back();
    Extents alone;
    alone.add(panel);
    own.x = (figure.x.shared ? all : alone).x.tight_scale(figure.x);
    own.y = (figure.y.shared ? all : alone).y.scale(figure.y);
    own.styles = styles_of(panel, colors);
    own.legend = legend_of(panel);
    if (!own.legend.empty()) legend_lines = std::max(legend_lines, own.legend.back().line + 1);
    layout.rows = std::max(layout.rows, panel.rows.size());
  }
  layout.left = layout.rows > 0 ? 14 : 62;
  layout.right = kPanelWidth - 24;
  layout.top = 10;
  layout.bottom = layout.top + (layout.rows > 0 ? static_cast<int>(layout.rows) * kRowHeight + 4 : 230);
  layout.legend_top = layout.bottom + 52;
  layout.height = layout.legend_top + legend_lines * kLineHeight + 4;
  return layout;
}

}  // namespace plypipe::report
