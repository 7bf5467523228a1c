#include "report/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/csv.hpp"
#include "io/display.hpp"

namespace plypipe::report {
namespace {

bool drawable(double value) { return std::abs(value) < 1e12; }

}  // namespace

void Panel::add(Series one) {
  std::erase_if(one.points, [](const Point& point) { return !drawable(point.x) || !drawable(point.y); });
  for (Point& point : one.points)
    if (!drawable(point.low) || !drawable(point.high)) point.low = point.high = census::kUnknown;
  if (!one.points.empty()) series.push_back(std::move(one));
}

bool Figure::drawn() const {
  return std::any_of(panels.begin(), panels.end(), [](const Panel& panel) { return panel.drawn(); });
}

std::string figure_csv(const Figure& figure) {
  std::string out = "panel,series,label,x,y,low,high\n";
  const auto text = [&out](std::string_view cell) {
    append_csv_text(out, printable(cell));
    out += ',';
  };
  const auto number = [](double value) { return std::isnan(value) ? "" : fmt::format("{:.8g}", value); };
  for (const Panel& panel : figure.panels) {
    for (const Series& series : panel.series) {
      for (const Point& point : series.points) {
        const bool in_rows = !panel.rows.empty();
        text(panel.name);
        text(series.name);
        text(in_rows ? panel.rows[static_cast<std::size_t>(point.y)].label : point.label);
        out += fmt::format("{},{},{},{}\n", number(point.x), in_rows ? "" : number(point.y),
                           number(point.low), number(point.high));
      }
    }
  }
  return out;
}

}  // namespace plypipe::report
