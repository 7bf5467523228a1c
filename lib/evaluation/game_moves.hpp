#pragma once

#include <array>
#include <vector>

#include "formats/reader.hpp"
#include "games/moves.hpp"
#include "games/quality.hpp"

namespace plypipe::evaluation {

enum class MoveColumn : std::uint8_t {
  Id,
  Ply,
  Side,
  Fen,
  San,
  Uci,
  Elo,
  OpponentElo,
  Result,
  Clock,
  Spent,
  Cp,
  Mate,
  CpLoss,
  Judgment,
  Player,
  Opponent,
  Speed,
  Date
};
inline constexpr std::array<std::string_view, 19> kMoveColumnNames{
    "id",    "ply", "side", "fen",     "san",      "uci",    "elo",      "opponent_elo", "result", "clock",
    "spent", "cp",  "mate", "cp_loss", "judgment", "player", "opponent", "speed",        "date"};

// Writes the table of gamemoves(1). No columns means those up to `judgment`.
void write_game_moves(std::vector<MoveColumn> columns, const MoveSelection& selection,
                      const InputOptions& input, Output& out, const Log& log);

}  // namespace plypipe::evaluation
