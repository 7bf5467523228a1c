#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chess/outcome.hpp"
#include "chess/position.hpp"
#include "games/notes.hpp"

namespace plypipe::inline games {

enum class Result : std::uint8_t { Unknown, WhiteWins, BlackWins, Draw };

constexpr Result win_for(Color color) { return color == White ? Result::WhiteWins : Result::BlackWins; }
std::string_view result_text(Result result);  // "*", "1-0", "0-1" or "1/2-1/2".

using ClockTime = std::chrono::milliseconds;

struct Tag {
  std::string name, value;

  bool operator==(const Tag&) const = default;
};

// One game, whatever format it came in. Text is valid UTF-8, and empty where unknown.
struct Game {
  std::string id, white, black;
  std::optional<int> white_elo, black_elo;
  Result result = Result::Unknown;
  std::string date;          // YYYY.MM.DD, with ?? for an unknown month or day.
  std::string time_control;  // As in PGN: "600+5" is in seconds.
  std::string termination, eco;

  Position start;           // It also says whether the game is Chess960.
  std::vector<Move> moves;  // All legal.
  // Each of these is empty or has an entry a ply, which describes the moment after that move.
  std::vector<std::optional<ClockTime>> clocks;
  std::vector<std::optional<Eval>> evals;
  Notes notes;

  // A record may stand for its start alone, as a line of EPD does. It then has no moves.
  bool is_position = false;
  std::optional<Eval> position_eval;
  std::vector<Move> best_moves;

  std::vector<Tag> tags;   // The PGN tags that have no field above.
  std::string other_json;  // Members of a JSON record that we do not know, each after a comma.

  const std::string& player(Color color) const { return color == White ? white : black; }
  std::optional<int> elo(Color color) const { return color == White ? white_elo : black_elo; }
  std::string_view tag(std::string_view name) const;  // Empty if it is missing.
  Position final_position() const;

  void clear();  // Keeps the memory, for the next game.
};

// A hash of the start and the moves alone, the same in every format and release.
std::uint64_t hash_of_play(const Game& game);

// What a tool needs of each game besides its start, moves and result. What it does without, a reader
// may leave empty to save time.
struct GameDetail {
  bool fields = true;       // Players, ratings, date and the other named fields.
  bool tags = true;         // `tags` and `other_json`.
  bool annotations = true;  // `clocks` and `evals`.
  bool shares = false;      // Those among the notes.
  bool notes = false;       // All of them. Only a tool that writes games again needs this.
};
inline constexpr GameDetail kWholeGame{.shares = true, .notes = true};

// Token ids follow this order, so it must not change.
enum class Speed : std::uint8_t { Unknown, UltraBullet, Bullet, Blitz, Rapid, Classical, Correspondence };
inline constexpr std::array<std::string_view, 7> kSpeedNames{
    "unknown", "ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"};

// The tags in which PGN and CSV keep what a position has.
inline constexpr std::string_view kPositionTag = "PositionEval", kBestMovesTag = "bm";

struct Period {
  double base = 0, increment = 0, delay = 0;  // In seconds.
  std::size_t moves = 0;                      // None for the rest of the game.
};
std::optional<Period> first_period(std::string_view time_control);

// Lichess's classes, by the seconds that 40 moves may take: the base time and 40 increments.
Speed speed_of(std::string_view time_control);

// From the final position, or else the termination, or else the result: a win with no other
// explanation is a resignation.
Ending ending_of(const Game& game);

// Whether either player has the title BOT, the PGN type "program", or is Lichess's own AI.
bool has_bot(const Game& game);

std::vector<Tag> tags_with_position(const Game& position);  // Its tags, and then kPositionTag.

}  // namespace plypipe::inline games
