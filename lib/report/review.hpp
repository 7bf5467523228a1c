#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chess/position.hpp"
#include "io/tsv.hpp"
#include "report/figure.hpp"

// The table of gamereview(1), and what it shows of a player.

namespace plypipe::report {

// One side of one game.
struct ReviewedGame {
  std::string player, opponent, date, link, opening;
  Color side = White;
  std::optional<double> points, accuracy;
  std::optional<int> peer_elo;
};

struct ReviewedMove {
  std::size_t game;  // In Review::games.
  std::string phase, judgment;
  std::optional<double> clock;
  double loss, expected_loss, chance, chance_above;
  // These only for a move with a judgment.
  Position position;
  std::vector<Move> played, better;
};

struct Review {
  std::vector<ReviewedGame> games;  // In the table's order.
  std::vector<ReviewedMove> moves;  // Those of one game stand together.

  bool is_of_one_player() const;
};

std::string cell_if_any(const TsvReader& table, std::string_view name);  // Empty without that column.
Review read_review(TsvReader& table);

std::vector<std::string> findings(const Review& review);  // Three, unless there is no move.
std::vector<Figure> review_figures(const Review& review);

}  // namespace plypipe::report
