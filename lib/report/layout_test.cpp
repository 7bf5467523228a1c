#include "report/layout.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <cmath>

namespace plypipe::report {
namespace {

Panel panel_of(std::initializer_list<std::string> names, double height) {
  Panel panel;
  for (const std::string& name : names) panel.add({.name = name, .points = {{0, 0}, {1, height}}});
  return panel;
}

TEST_CASE("a scale holds its data in a few steps") {
  CHECK(rc::check([](std::int32_t start, std::uint16_t length) {
    const double unit = std::pow(10, *rc::gen::inRange(-6, 3));
    const double low = start * unit, high = low + length * unit;
    const Scale scale = round_scale(low, high, 0);
    const double steps = (scale.high - scale.low) / scale.step;
    RC_ASSERT(steps > 0.99 && steps < 7.01);
    RC_ASSERT(scale.low <= low + scale.step / 1000 && scale.high >= high - scale.step / 1000);
  }));
  CHECK(round_scale(0, 100.0001, 0).high == 100);
  CHECK(round_scale(2021.5, 2022.5, 1).step == 1);
}

TEST_CASE("panels share their axes, unless the figure says otherwise") {
  Figure figure{.panels = {panel_of({"a"}, 3), panel_of({"a"}, 70), {}}};
  CHECK(lay_out(figure).panels[0].y.high == 70);
  figure.y.shared = false;
  CHECK(lay_out(figure).panels[0].y.high == 3);
}

TEST_CASE("a name keeps its colour, and no two series of a panel have one") {
  const Layout layout =
      lay_out({.panels = {panel_of({"a", "b", "c", "d", "e"}, 1), panel_of({"f", "g", "h", "b", "a"}, 1)}});
  const auto &first = layout.panels[0].styles, &second = layout.panels[1].styles;
  CHECK(second[4].color == first[0].color);
  CHECK(second[3].color == first[1].color);
  for (std::size_t i = 0; i < second.size(); ++i)
    for (std::size_t j = 0; j < i; ++j)
      CHECK((second[i].color != second[j].color && second[i].shape != second[j].shape));
}

TEST_CASE("points that cannot be drawn are left out") {
  Panel panel;
  panel.add({.points = {{0, NAN}, {INFINITY, 1}, {1, 1e300}}});
  CHECK_FALSE(panel.drawn());
}

}  // namespace
}  // namespace plypipe::report
