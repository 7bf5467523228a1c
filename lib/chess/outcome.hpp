#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "chess/history.hpp"
#include "chess/position.hpp"

namespace plypipe::inline chess {

bool has_legal_move(const Position& position);
bool is_checkmate(const Position& position);
bool is_stalemate(const Position& position);

// Whether material alone rules out any mate by this colour, however badly the other plays.
bool cannot_mate(const Position& position, Color color);
bool is_insufficient_material(const Position& position);

// How a game ends. The first five follow from the rules.
enum class Ending : std::uint8_t {
  Checkmate,
  Stalemate,
  Repetition,
  FiftyMoves,
  InsufficientMaterial,
  AdjudicatedWin,
  AdjudicatedDraw,
  MoveLimit,
  TimeForfeit,
  IllegalMove,
  Abandoned,
  Resignation,
  Agreement,
  Unfinished,
};

// The coarser classes that gamefilter and gamestats go by.
enum class EndingClass : std::uint8_t {
  Checkmate,
  Resignation,
  Time,
  Stalemate,
  Draw,
  Abandoned,
  Adjudication,
  Infraction,
  Unfinished
};
inline constexpr std::array<std::string_view, 9> kEndingClassNames{
    "checkmate", "resignation",  "time",       "stalemate", "draw",
    "abandoned", "adjudication", "infraction", "unfinished"};

struct EndingWords {
  std::string_view name;         // For the Ending tag.
  std::string_view termination;  // For PGN's Termination tag.
  EndingClass coarse;
};
const EndingWords& words_for(Ending ending);

// Nothing while the game goes on. Draws that a player could claim count as made.
std::optional<Ending> ending_by_rules(const History& game);

// An engine's verdict on a position, for White.
struct Eval {
  enum class Unit : std::uint8_t { Centipawns, MovesToMate };

  Unit unit = Unit::Centipawns;
  // Mate in 0 has no sign: the side to move has been mated.
  std::int32_t for_white = 0;

  bool is_mate() const { return unit == Unit::MovesToMate; }
  bool operator==(const Eval&) const = default;
};

inline constexpr Eval kMated{Eval::Unit::MovesToMate, 0};

}  // namespace plypipe::inline chess
