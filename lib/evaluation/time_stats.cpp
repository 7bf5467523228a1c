#include "evaluation/time_stats.hpp"

#include "base/bytes.hpp"
#include "evaluation/prediction_stats.hpp"
#include "io/input.hpp"
#include "io/sorter.hpp"

namespace plypipe::evaluation {

std::string time_correlation_table(std::span<const std::string> paths, const Log& log) {
  struct Times {
    double real, predicted;
  };
  Sorter by_game(kSortingBytes);
  GameKeys games;
  for (const std::string& path : paths) {
    TsvReader table(open_text(path, log));
    if (table.header().empty()) continue;
    if (!table.find("spent") || !table.find("predicted_spent") || !GameKeys::tell_games(table))
      throw Error(table.name(),
                  "--times needs the columns spent, predicted_spent, and id or ply, which movepredict "
                  "--send-clocks writes");
    for (games.begin_table(); table.next();) {
      const std::uint64_t game = games.next(table);
      const auto real = known_number(table, "spent"), predicted = known_number(table, "predicted_spent");
      if (real && predicted) by_game.add(bytes_of(game), bytes_of(Times{*real, *predicted}));
    }
  }
  ClusteredCorrelation times;
  by_game.drain([&times](std::string_view game, std::string_view bytes) {
    const auto [real, predicted] = load<Times>(bytes.data());
    times.add(load<Cluster>(game.data()), real, predicted);
    return true;
  });
  const auto [value, low, high] = times.correlation();
  std::string out = "games\tmoves\tcorrelation\tlow\thigh\n";
  TsvRow(out).add(times.clusters()).add(times.count()).add(value, 3).add(low, 3).add(high, 3).end();
  return out;
}

}  // namespace plypipe::evaluation
