#include <cstdint>

#include "io/testing.hpp"
#include "report/figures.hpp"
#include "report/gnuplot.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  using namespace plypipe::report;
  try {
    auto tables = read_tables(Input(memory_source(std::string(data, data + size))));
    if (!tables) return 0;
    if (tables->game) game_html(*tables->game, "");
    if (tables->puzzles) puzzles_html(*tables->puzzles);
    if (tables->review) {
      findings(*tables->review);
      review_figures(*tables->review);
      lessons_html(*tables->review);
    }
    if (!tables->stats) tables->stats.emplace();
    const Datasets one(&*tables, 1);
    for (const auto make :
         {rating_figures, opening_figures, game_figures, map_figures, knn_figures, result_figures}) {
      for (const Figure& figure : make(one)) {
        figure_script(figure, Picture::Svg);
        figure_csv(figure);
      }
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
