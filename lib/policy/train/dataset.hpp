#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"
#include "formats/reader.hpp"
#include "games/shares.hpp"
#include "policy/features/feature_set.hpp"
#include "policy/repertoire.hpp"
#include "train/player_games.hpp"
#include "train/spool.hpp"

namespace plypipe::policy {

// A game as training keeps it. The evals are left out, so they cannot be learned from; for a model without
// conduct, so are the result and the clocks.
struct Example {
  struct Side {
    bool learned = true;
    Conditions conditions;   // Without the player, as the roster is complete only after all games are read.
    std::uint64_t name = 0;  // See name_key.
  };

  Position start;
  std::vector<Move> moves;
  std::array<Side, 2> sides;       // By colour.
  std::vector<MoveShares> shares;  // By ply. If there are any, they are learned in place of the moves.

  struct Timing {
    float own, opponent, increment, spent;  // Seconds, or NaN.
  };
  // Empty, or one for each ply and one for the last position, where time is spent only if the flag fell.
  std::vector<Timing> timings;
  // Of the side to move in the last position, if it ended the game.
  std::optional<engine::Decision> last_decision;

  bool flag_fell() const { return !timings.empty() && !std::isnan(timings.back().spent); }

  static Example of(const Game& game, bool with_conduct = true);
  static Example decode(std::string_view record);
  std::string encode() const;
};

// The names that occur in enough games, the commonest first.
struct Regulars {
  std::vector<std::string> people, everyone;  // Only the latter has online accounts.
};

// Reads games as examples in both sides' moves.
Regulars read_all_games(const InputOptions& input, bool with_conduct, std::size_t fewest_games,
                        train::TrainingData& data, const Log& log);

// The same for one player's moves alone; see train::read_player_games.
std::string read_player_games(const InputOptions& input, bool with_conduct,
                              const std::vector<std::string>& names, const train::HoldOut& hold_out,
                              const Log& log);

// Counts the opening moves of the sides that are learned, by their years and then in this order.
void add_openings(std::initializer_list<train::Spool*> parts, Repertoire& repertoire);

// The median rating and year, and the commonest speed, of the sides that are learned. What most of them lack
// is unknown.
Conditions usual_conditions(train::Spool& examples);
// The same of one player as they are today: of their latest games at the speed that they now play most.
Conditions latest_conditions(train::Spool& earlier, train::Spool& held_out);

}  // namespace plypipe::policy
