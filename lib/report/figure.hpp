#pragma once

#include <optional>
#include <string>
#include <vector>

#include "census/table.hpp"

// What a report shows, before it is drawn. All text is raw: whatever writes it out escapes it.

namespace plypipe::report {

struct Point {
  double x = 0, y = 0;  // In a panel with rows: the value, and the index of the row.
  double low = census::kUnknown, high = census::kUnknown;  // The value's 95% interval.
  std::string label;                                       // Shown in the CSV.
};

enum class Mark {
  Line,
  Dashes,
  LinePoints,
  Dots,
  Columns,
  Bars,       // In rows; stacked on those of earlier series.
  Estimates,  // In rows: a pale bar that ends in a point and its interval.
};

// Colours with a meaning; the others are handed out so that a name has one colour throughout a figure.
enum class Ink { Automatic, Win, Draw, Loss, Faint, Reference };

struct Series {
  std::string name;
  Mark mark = Mark::Line;
  Ink ink = Ink::Automatic;
  double width = 0;  // Of a column.
  std::vector<Point> points;
};

struct Row {
  std::string label, remark;
};

// One dataset's, or one run's, part of a figure. Without series it is only its sentence, which says why.
struct Panel {
  std::string name, sentence;
  std::vector<Series> series;
  std::vector<Row> rows;
  std::vector<Point> callouts;  // Points whose labels are drawn, the most important first.

  bool drawn() const { return !series.empty(); }
  void add(Series one);  // Leaves out points that are unknown or absurdly large, and a series without any.
};

struct Axis {
  std::string label;
  std::optional<double> low, high;  // The axis reaches at least so far.
  double least_step = 0;
  bool shared = true;          // By all panels.
  std::optional<double> even;  // On the x axis, a value to mark with a dashed line.
};

struct Figure {
  std::string name;  // For files: lower-case letters and hyphens.
  std::string title, note;
  Axis x, y;
  std::vector<Panel> panels;

  bool drawn() const;
};

std::string figure_csv(const Figure& figure);

}  // namespace plypipe::report
