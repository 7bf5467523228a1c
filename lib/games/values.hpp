#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/pen.hpp"
#include "games/game.hpp"

namespace plypipe::inline games {

// What books, web pages and word processors make of chess notation, and the way back.

bool is_wide_space(char32_t code);  // No-break and other spaces beyond ASCII, and the byte order mark.

// Figurines become letters, dashes "-", "½" "1/2", "…" "...", and signs such as "±" and "∞" "!".
// Other characters stay, as UTF-8.
std::string plain_ascii(std::string_view text);

// The values of a game's fields, as people and programs write them.

// Whether trimmed text is empty or only question marks, as PGN writes what is not known.
bool means_unknown(std::string_view text);

// "1-0", "½–½", "0.5-0.5", "1:0", "*" and the like; nothing if the text is no result.
std::optional<Result> parse_result(std::string_view text);

// "white", "black" or "draw" in any letter case, or their initials.
std::optional<Result> parse_winner(std::string_view text);

// "1500", "1500?", "1500.0" and "1,500" are 1500. Zero and anything else is unknown.
std::optional<int> parse_rating(std::string_view text);

// Of the numbers before a year. Unless it is given, dots mean that the day is first, and any other date must
// allow only one order. In a column that has both, so must one with dots.
enum class DateOrder : std::uint8_t { Usual, DayFirst, MonthFirst, Mixed };

// To YYYY.MM.DD, with ?? for missing parts. The year is first or last, or the month has its English name.
// Empty if the text is no such date.
std::string parse_date(std::string_view text, DateOrder order = DateOrder::Usual);
// The UTC day of a Unix time in seconds or milliseconds, and its time as HH:MM:SS. Empty if out of range.
std::string date_of_timestamp(double timestamp);
std::string time_of_timestamp(double timestamp);

std::optional<ClockTime> parse_clock(std::string_view text);  // [[H:]M:]S[.fraction]
std::optional<ClockTime> clock_of_seconds(double seconds);
// As in 598.6
inline void put_seconds(Pen& pen, ClockTime time, int least_digits = 1) {
  pen.number(time.count() / 1000, least_digits);
  pen.put_if(time.count() % 1000 != 0, '.');
  for (auto rest = time.count() % 1000; rest != 0; rest = rest % 100 * 10)
    pen << static_cast<char>('0' + rest / 100);
}

std::optional<Eval> parse_pawns_eval(std::string_view text);       // "-0.18" or "#3", as in PGN.
std::optional<Eval> parse_centipawns_eval(std::string_view text);  // "-18" or "#3", as in our records.

// Centipawns, or within a thousand of `mate`, that less the plies to a mate.
Eval eval_of_score(int score, int mate);
Eval for_white(Eval eval, Color side);  // From that side's point of view.

bool has_fraction(std::string_view number);  // "0.5" has, and "12.0" has not.

}  // namespace plypipe::inline games
