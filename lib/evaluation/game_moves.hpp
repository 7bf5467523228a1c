#pragma once

#include <array>
#include <span>
#include <vector>

#include "chess/phase.hpp"
#include "formats/openings.hpp"
#include "formats/reader.hpp"
#include "games/moves.hpp"
#include "games/quality.hpp"

namespace plypipe::evaluation {

std::string_view link_to(const Game& game);  // Empty unless it has one by http or https.

// clang-format off
enum class MoveColumn : std::uint8_t {
  Id, Ply, Side, Fen, San, Uci, Elo, OpponentElo, Result, Clock, Spent, Cp, Mate, CpLoss, Judgment,
  Player, Opponent, Speed, Date, Link, Phase, Opening, Eco, Accuracy, GameAccuracy, Movetext, Legal
};
inline constexpr std::array<std::string_view, 27> kMoveColumnNames{
  "id", "ply", "side", "fen", "san", "uci", "elo", "opponent_elo", "result", "clock", "spent", "cp", "mate",
  "cp_loss", "judgment", "player", "opponent", "speed", "date", "link", "phase", "opening", "eco",
  "accuracy", "game_accuracy", "movetext", "legal"};
// clang-format on

std::vector<MoveColumn> columns_up_to(MoveColumn last);

// Such as "12... Nf6 13. O-O".
std::string movetext_of(Position position, std::span<const Move> moves);

// Steps through a game's moves, and writes what the table has about each. The game and the names must
// outlive it.
class MoveCells {
 public:
  MoveCells(const Game& game, const OpeningNames& openings);

  bool at_end() const { return index_ == game_.moves.size(); }
  void advance();
  std::size_t index() const { return index_; }
  const Position& position() const { return position_; }
  Color mover() const { return position_.mover(); }

  void set_quality(const std::optional<MoveQuality>& quality) { quality_ = quality; }  // Over the evals'.
  void append(std::string& out, MoveColumn column);

 private:
  const std::optional<MoveQuality>& quality();
  const std::array<std::string, 2>& opening_and_eco();
  Phase phase();
  const std::string& movetext();

  const Game& game_;
  const OpeningNames& openings_;
  std::size_t index_ = 0;
  Position position_ = game_.start;
  std::string id_;
  std::array<std::string, 2> players_;
  Speed speed_ = speed_of(game_.time_control);

  // These are worked out only for a table that has them.
  std::optional<std::optional<MoveQuality>> quality_;
  std::optional<std::array<std::string, 2>> opening_and_eco_;
  std::optional<std::array<std::optional<double>, 2>> accuracies_;
  std::vector<Phase> phases_;
  std::string movetext_;
  std::size_t plies_in_movetext_ = 0;
  Position after_movetext_ = game_.start;
};

// Which rows a table of moves has.
struct MoveRows {
  MoveSelection selection;
  std::string player;         // Empty for both sides of all games.
  std::string openings_path;  // Of the lines that name a game without a name.

  bool keeps(const Game& game, std::size_t index) const {
    return selection.keeps(static_cast<int>(index) + 1, clock_before(game, index));
  }
};

// Writes the table of gamemoves(1).
void write_game_moves(std::span<const MoveColumn> columns, const MoveRows& wanted, const InputOptions& input,
                      Output& out, const Log& log);

}  // namespace plypipe::evaluation
