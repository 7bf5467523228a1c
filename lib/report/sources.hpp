#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "report/figure.hpp"
#include "report/lessons.hpp"
#include "stats/intervals.hpp"

// The tables that a report is made from.

namespace plypipe::report {

// A row of predstats.
struct ScoreRow {
  std::string by, group, metric, predictor;
  Estimate estimate;
  std::uint64_t n = 0;
};

struct MatchRow {
  std::string name;
  std::uint64_t wins = 0, draws = 0, losses = 0;
  Estimate elo;  // Infinite where a side took every point.
};

struct LossRow {
  double step = 0, train = census::kUnknown, test = census::kUnknown;
};

using Scores = std::vector<ScoreRow>;
using Map = std::vector<Point>;  // Each point's label is a move, or a game's first two.

// One file, of whose members one is set, or all the files of a dataset.
struct Tables {
  std::string name;
  std::optional<census::GameStats> stats;
  std::optional<Map> move_map, game_map;
  std::optional<Scores> scores;
  std::optional<std::vector<MatchRow>> matches;
  std::optional<std::vector<LossRow>> losses;
  std::optional<ShownGame> game;
  std::optional<Review> review;
  std::optional<Puzzles> puzzles;
};

struct Sources {
  std::vector<Tables> datasets;  // Each has stats.
  std::vector<Tables> results;
  std::vector<std::string> problems;  // Why files that were found have been left out.

  // An operand is [NAME=]PATH: a table, or the folder of a dataset. Stdin may be empty once there are
  // results.
  void add_operand(const std::string& operand, const Log& log);
  // Adds the results in a folder and its sub-folders, but for the folders of datasets.
  void search(const std::string& folder, const Log& log);
};

// Recognises a file by its first line; nothing if it is of no kind that a report shows.
std::optional<Tables> read_tables(Input input);

}  // namespace plypipe::report
