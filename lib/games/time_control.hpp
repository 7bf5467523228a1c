#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "games/game.hpp"

namespace plypipe::inline games {

// In place of TimeControl in a game at time odds, by colour.
inline constexpr std::array<std::string_view, 2> kSideControlTags{"WhiteTimeControl", "BlackTimeControl"};

// A time control has periods: "40/5400+30:1800+30" has two, and "5400d5" has a delay.

// What a player gains after so many moves of their own, by starting another period.
double time_added_after(std::string_view time_control, std::size_t moves);
// The period in which they make their next move.
std::optional<Period> period_after(std::string_view time_control, std::size_t moves);

// A day or more for each move, which chess.com writes as "1/86400".
inline bool is_daily(std::string_view time_control) {
  return time_control.starts_with("1/") && first_period(time_control).value_or(Period{}).base >= 86400;
}

// Whether an Event tag names a tournament of Lichess in which players may go berserk.
inline bool is_arena(std::string_view event) {
  return event.ends_with(" Arena") || event.ends_with(" Battle") ||
         (event.size() > 30 && event.find("/tournament/") != std::string_view::npos);
}

// These two give the control as PGN would have it, or nothing if the text is not of their kind.

// "90+30" and "40/90:30+30", in which the bases are minutes.
std::string minutes_to_seconds(std::string_view time_control);
// What is surely in minutes: "G/90;d5", "40/90, SD/30 +30", "5|5", "90 min + 30 sec" and 90'+30".
std::string spoken_to_seconds(std::string_view text);

}  // namespace plypipe::inline games
