#include "report/gnuplot.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/display.hpp"
#include "io/process.hpp"
#include "report/layout.hpp"

namespace plypipe::report {
namespace {

// No SVG holds this, as gnuplot escapes a < in text.
constexpr std::string_view kDivider = "<end of a plypipe picture>";

// A file without a name, which cannot fill up as a pipe would.
class StreamFile {
 public:
  explicit StreamFile(std::string_view bytes = "") : file_(std::tmpfile(), std::fclose) {
    if (!file_) throw_errno("a temporary file", "create");
    std::fwrite(bytes.data(), 1, bytes.size(), file_.get());
    seek_start();
  }

  int descriptor() const { return fileno(file_.get()); }

  std::string read() {
    seek_start();
    std::string bytes;
    std::array<char, 65536> buffer{};
    while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file_.get()))
      bytes.append(buffer.data(), size);
    return bytes;
  }

 private:
  void seek_start() {
    if (std::fflush(file_.get()) != 0 || std::ferror(file_.get()) != 0 ||
        lseek(descriptor(), 0, SEEK_SET) != 0)
      throw_errno("a temporary file", "write");
  }

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

// Whether gnuplot succeeded, with these as its stdin, stdout and stderr.
bool run_with(const std::array<StreamFile, 3>& streams) {
  try {
    return wait_for(spawn({"gnuplot", "--default-settings"},
                          {streams[0].descriptor(), streams[1].descriptor(), streams[2].descriptor()})) == 0;
  } catch (const Error&) {
    if (errno == ENOENT) throw Error("gnuplot is not on PATH; Debian's package is gnuplot-nox");
    throw;
  }
}

constexpr std::size_t kPanelColumns = (kPanelWidth - 30) / kLetterWidth;
constexpr double kBarTop = 0.62, kBarBottom = 0.96;  // In a row, under its label.

// A part of a picture, whose own top left corner is at (left, top).
struct Place {
  int picture_width, picture_height, left = 0, top = 0;

  double x(double pixels) const { return (left + pixels) / picture_width; }
  double y(double pixels) const { return 1 - (top + pixels) / picture_height; }
  std::string at(double across, double down) const {
    return fmt::format("screen {:.5f},{:.5f}", x(across), y(down));
  }
};

std::string begin_picture(Picture picture, const Place& place) {
  // A PNG has twice the pixels, for dense screens. Cairo's font sizes are points, not pixels.
  const std::string terminal =
      picture == Picture::Svg
          ? fmt::format("svg size {},{} dynamic", place.picture_width, place.picture_height)
          : fmt::format("pngcairo size {},{} fontscale 1.5 linewidth 2 pointscale 1.8",
                        2 * place.picture_width, 2 * place.picture_height);
  return fmt::format("reset\nset terminal {} font 'sans-serif,{}' noenhanced background 'white'\n", terminal,
                     kFontSize) +
         "set multiplot\nunset key\nset tics out nomirror scale 0.4\nset style fill solid noborder\n"
         "set format '%.7g'\nset grid lt 1 lc rgb '#E8E8E8'\n";
}

std::string label(std::string_view text, const std::string& where, std::string_view look = "") {
  return fmt::format("set label {} at {} front {}\n", gnuplot_string(text), where, look);
}

std::string axes(const Figure& figure, const Layout& layout, const PanelLayout& own, const Place& place) {
  std::string out = fmt::format(
      "set lmargin at screen {}\nset rmargin at screen {}\nset tmargin at screen {}\nset bmargin at screen "
      "{}\n",
      place.x(layout.left), place.x(layout.right), place.y(layout.top), place.y(layout.bottom));
  out += fmt::format("set xrange [{}:{}]\nset xtics {} offset 0,0.3\n", own.x.low, own.x.high, own.x.step);
  out += label(figure.x.label, place.at((layout.left + layout.right) / 2.0, layout.bottom + 36), "center");
  if (const auto even = figure.x.even)
    out += fmt::format("set arrow from {0}, graph 0 to {0}, graph 1 nohead dt 2 lc rgb '#888888'\n", *even);
  if (layout.rows > 0)
    return out +
           fmt::format("set yrange [{}.15:0]\nunset ytics\nset border 1 lc rgb '#444444'\n", layout.rows);
  out += fmt::format("set yrange [{}:{}]\nset ytics {} offset 0.5,0\nset border 3 lc rgb '#444444'\n",
                     own.y.low, own.y.high, own.y.step);
  return out + label(figure.y.label, place.at(12, (layout.top + layout.bottom) / 2.0), "center rotate by 90");
}

std::string row_labels(const Panel& panel) {
  std::string out;
  for (std::size_t i = 0; i < panel.rows.size(); ++i) {
    const Row& row = panel.rows[i];
    const std::size_t room = kPanelColumns - std::min(columns_of(row.remark), kPanelColumns / 2);
    out += label(printable(row.label, room), fmt::format("graph 0, first {}.33", i));
    out +=
        label(row.remark, fmt::format("graph 1, first {}.33", i), "right textcolor rgb '#555555' font ',12'");
  }
  return out;
}

// A label that would cover an earlier one is left out.
std::string callouts(const Panel& panel, const Layout& layout, const PanelLayout& own) {
  const double across = (layout.right - layout.left) / (own.x.high - own.x.low),
               down = (layout.bottom - layout.top) / (own.y.high - own.y.low);
  std::string out = "set style textbox opaque noborder margins 0.4,0.4\n";
  std::vector<const Point*> shown;
  for (const Point& point : panel.callouts) {
    const auto covers = [&](const Point* other) {
      return std::abs(other->y - point.y) * down < kLineHeight &&
             std::abs(other->x - point.x) * across <
                 kLetterWidth * (point.label.size() + other->label.size() + 2) / 2;
    };
    if (std::ranges::any_of(shown, covers)) continue;
    shown.push_back(&point);
    out += label(point.label, fmt::format("first {:.8g}, first {:.8g}", point.x, point.y),
                 "center boxed font ',12' point pt 6 ps 0.8 lc rgb 'black' offset 0,0.85");
  }
  return out;
}

std::string legend_sample(Mark mark, Style style, double left, double middle, const Place& place) {
  if (mark == Mark::Line || mark == Mark::Dashes)
    return fmt::format("set arrow from {} to {} nohead lw 2 dt {} lc rgb '{}'\n", place.at(left, middle),
                       place.at(left + 18, middle), mark == Mark::Line ? 1 : 2, style.color);
  const int shape = mark == Mark::Columns || mark == Mark::Bars ? 5 : style.shape;
  return label("", place.at(left + 11, middle),
               fmt::format("point pt {} ps 1.1 lc rgb '{}'", shape, style.color));
}

std::string legend(const Panel& panel, const Layout& layout, const PanelLayout& own, const Place& place) {
  std::string out;
  for (std::size_t i = 0; i < own.legend.size(); ++i) {
    const LegendEntry& entry = own.legend[i];
    const double middle = layout.legend_top + (entry.line + 0.5) * kLineHeight;
    out += legend_sample(panel.series[i].mark, own.styles[i], entry.left, middle, place);
    out += label(entry.text, place.at(entry.left + kSampleWidth, middle));
  }
  return out;
}

// Rows of x, y, and the ends of a box or an interval: left, right, then low and high.
std::string data_of(const Series& series, double nudge, std::vector<double>& stacked) {
  std::string out;
  for (const Point& point : series.points) {
    const auto known = [](double end, double value) { return std::isnan(end) ? value : end; };
    double y = point.y, left = point.x - 0.45 * series.width, right = point.x + 0.45 * series.width;
    double low = series.mark == Mark::Columns ? 0 : known(point.low, y), high = known(point.high, y);
    if (series.mark == Mark::Bars) {
      left = stacked[static_cast<std::size_t>(y)];
      right = stacked[static_cast<std::size_t>(y)] += point.x;
      low = y + kBarTop;
      high = y + kBarBottom;
    } else if (series.mark == Mark::Estimates) {
      left = known(point.low, point.x);
      right = known(point.high, point.x);
      low = y + kBarTop;
      high = y + kBarBottom;
      y = (low + high) / 2;
    }
    out += fmt::format("{:.8g} {:.8g} {:.8g} {:.8g} {:.8g} {:.8g}\n", point.x + nudge, y, left, right, low,
                       high);
  }
  return out;
}

std::string plot_clause(const std::string& data, Mark mark, Style style) {
  const auto with = [&](std::string_view how) {
    return fmt::format("{} using {} lc rgb '{}'", data, how, style.color);
  };
  const auto points = [&](double size) {
    return with(fmt::format("1:2 with points pt {} ps {}", style.shape, size));
  };
  switch (mark) {
    case Mark::Line: return with("1:2 with lines lw 2");
    case Mark::Dashes: return with("1:2 with lines lw 1.5 dt 2");
    case Mark::LinePoints:
      return with("1:2 with lines lw 1.5") + ", " + with("1:5:(0):($6-$5) with vectors nohead") + ", " +
             points(0.7);
    case Mark::Dots: return points(0.45);
    case Mark::Estimates:
      return with("1:2:(0):1:5:6 with boxxyerror fs solid 0.3") + ", " +
             with("3:2:($4-$3):(0) with vectors nohead lw 2.5") + ", " + points(0.9);
    case Mark::Columns:
    case Mark::Bars: break;
  }
  return with("1:2:3:4:5:6 with boxxyerror");
}

std::string draw_panel(const Figure& figure, const Layout& layout, std::size_t index, const Place& place) {
  const Panel& panel = figure.panels[index];
  const PanelLayout& own = layout.panels[index];
  std::string out = axes(figure, layout, own, place) + row_labels(panel) + callouts(panel, layout, own) +
                    legend(panel, layout, own, place);
  std::string plot;
  std::vector<double> stacked(panel.rows.size());
  for (std::size_t i = 0; i < panel.series.size(); ++i) {
    const Series& series = panel.series[i];
    // Upright intervals at one x would hide each other, so each series moves aside by a few pixels.
    const bool upright = panel.rows.empty() && !std::isnan(series.points.front().low);
    const double nudge = upright ? (i - (panel.series.size() - 1) / 2.0) * (own.x.high - own.x.low) / 110 : 0;
    out += fmt::format("$data{} << END\n{}END\n", i, data_of(series, nudge, stacked));
    // A line through one point would not show.
    const Mark mark = series.points.size() == 1 && series.mark == Mark::Line ? Mark::LinePoints : series.mark;
    plot += (i == 0 ? "plot " : ", ") + plot_clause(fmt::format("$data{}", i), mark, own.styles[i]);
  }
  return out + plot + "\nunset label\nunset arrow\n";
}

std::string wrapped_labels(std::string_view text, const Place& place) {
  std::vector<std::string> lines;
  for (const std::string_view word : split_words(text)) {
    if (lines.empty() || columns_of(lines.back()) + columns_of(word) >= kPanelColumns) lines.emplace_back();
    lines.back().append(word).push_back(' ');
  }
  std::string out;
  for (std::size_t i = 0; i < lines.size(); ++i)
    out += label(lines[i], place.at(14, 20.0 + i * kLineHeight), "textcolor rgb '#555555'");
  return out;
}

}  // namespace

std::vector<std::string> run_gnuplot(const std::vector<std::string>& scripts) {
  if (scripts.empty()) return {};
  std::string commands = "set encoding utf8\nset print '-'\n";
  for (const std::string& script : scripts)
    commands.append(script).append("print '").append(kDivider).append("'\n");
  std::array<StreamFile, 3> streams{StreamFile(commands), StreamFile(), StreamFile()};
  if (!run_with(streams)) {
    const std::string messages = streams[2].read();
    const std::string_view last = trim(split(trim(messages), '\n').back());
    throw Error("gnuplot failed" + (last.empty() ? "" : ": " + excerpt(last)));
  }

  const std::string output = streams[1].read();
  std::vector<std::string> pictures;
  for (std::size_t start = 0; pictures.size() < scripts.size();) {
    const std::size_t end = output.find(kDivider, start);
    if (end == std::string::npos || end == start) throw Error("gnuplot left out a picture");
    pictures.push_back(output.substr(start, end - start));
    start = end + kDivider.size() + 1;
  }
  return pictures;
}

std::string panel_script(const Figure& figure, std::size_t panel) {
  const Layout layout = lay_out(figure);
  const Place place{kPanelWidth, layout.height};
  return begin_picture(Picture::Svg, place) + draw_panel(figure, layout, panel, place) + "unset multiplot\n";
}

std::string figure_script(const Figure& figure, Picture picture) {
  constexpr int kTitleHeight = 32, kNameHeight = 20;
  const Layout layout = lay_out(figure);
  const int count = static_cast<int>(figure.panels.size());
  const int across = std::min(count, std::max(3, static_cast<int>(std::ceil(std::sqrt(count)))));
  const int height = kNameHeight + layout.height;
  const Place whole{across * kPanelWidth, kTitleHeight + (count + across - 1) / across * height};

  // Labels wait for a plot to show them, so all that stand outside the panels come first.
  std::string out = begin_picture(picture, whole) + label(figure.title, whole.at(14, 18), "font ',16'"),
              panels;
  for (int i = 0; i < count; ++i) {
    const Panel& panel = figure.panels[i];
    Place place = whole;
    place.left = i % across * kPanelWidth;
    place.top = kTitleHeight + i / across * height + kNameHeight;
    out += label(printable(panel.name, kPanelColumns), place.at(14, -10), "textcolor rgb '#555555'");
    if (panel.drawn()) {
      panels += draw_panel(figure, layout, i, place);
    } else {
      out += wrapped_labels(panel.sentence, place);
    }
  }
  return out + panels + "unset multiplot\n";
}

}  // namespace plypipe::report
