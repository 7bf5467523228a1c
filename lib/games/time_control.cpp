#include "games/time_control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"

namespace plypipe::inline games {
namespace {

// Leaves the period that is in force after so many moves, and returns the moves made in it. The last repeats.
std::size_t skip_periods(std::string_view& time_control, std::size_t moves) {
  for (auto period = first_period(time_control); period && period->moves > 0 && moves >= period->moves;) {
    const std::size_t colon = time_control.find(':');
    if (colon == std::string_view::npos) return moves % period->moves;
    moves -= period->moves;
    time_control.remove_prefix(colon + 1);
    period = first_period(time_control);
  }
  return moves;
}

// A number, and the letters and signs on either side of it.
struct SpokenNumber {
  std::string before, digits, after;
};

std::vector<SpokenNumber> spoken_numbers(std::string_view text) {
  std::vector<SpokenNumber> numbers(1);
  for (const char c : text) {
    if (is_digit(c) || (c == '.' && !numbers.back().digits.empty() && numbers.back().after.empty())) {
      if (!numbers.back().after.empty()) numbers.push_back({.before = numbers.back().after});
      numbers.back().digits += c;
    } else {
      (numbers.back().digits.empty() ? numbers.back().before : numbers.back().after) += to_lower(c);
    }
  }
  return numbers;
}

}  // namespace

std::optional<Period> first_period(std::string_view time_control) {
  std::string_view text = time_control.substr(0, time_control.find(':'));
  const std::size_t start = text.find_first_of("/*") + 1;
  const auto moves = start > 1 ? parse_number<std::size_t>(trim(text.substr(0, start - 1))) : 0;
  text.remove_prefix(start);
  const std::size_t mark = std::min(text.find_first_of("+d"), text.size());
  const auto base = parse_number<double>(trim(text.substr(0, mark)));
  const auto bonus = mark == text.size() ? 0.0 : parse_number<double>(trim(text.substr(mark + 1)));
  if (!moves || !base || !bonus || !(*base >= 0 && *bonus >= 0)) return std::nullopt;
  const bool is_delay = text.substr(mark).starts_with('d');
  return Period{*base, is_delay ? 0 : *bonus, is_delay ? *bonus : 0, *moves};
}

std::optional<Period> period_after(std::string_view time_control, std::size_t moves) {
  if (time_control.find(':') != std::string_view::npos) skip_periods(time_control, moves);
  return first_period(time_control);
}

double time_added_after(std::string_view time_control, std::size_t moves) {
  if (moves == 0 || time_control.find('/') == std::string_view::npos || skip_periods(time_control, moves) > 0)
    return 0;
  return first_period(time_control).value_or(Period{}).base;
}

std::string minutes_to_seconds(std::string_view time_control) {
  std::vector<std::string> periods;
  for (const std::string_view period : split(time_control, ':')) {
    const std::size_t start = period.find('/') + 1,
                      bonus = std::min(period.find_first_of("+d", start), period.size());
    const auto minutes = parse_number<double>(trim(period.substr(start, bonus - start)));
    if (!minutes || !(*minutes >= 0 && *minutes < 1e6)) return {};
    periods.push_back(
        fmt::format("{}{:.0f}{}", period.substr(0, start), *minutes * 60, period.substr(bonus)));
  }
  return join(periods, ":");
}

std::string spoken_to_seconds(std::string_view text) {
  if (text.find_first_of("GgSm'|") == std::string_view::npos) return {};
  const std::vector<SpokenNumber> numbers = spoken_numbers(text);
  std::vector<std::string> periods;
  std::string moves, bonus;
  bool names_minutes = false;
  for (const auto& [before, digits, after] : numbers) {
    const std::string_view lead = trim(std::string_view(before).substr(0, before.find_last_not_of("/ ") + 1));
    const std::string_view unit = trim(after);
    const bool is_sudden_death =
        lead.ends_with('g') || lead.ends_with("sd") || lead.ends_with("game") || lead.ends_with("game in");
    const bool is_in_minutes = unit.starts_with("min") || unit.starts_with('|') ||
                               (unit.starts_with('m') && (unit.size() == 1 || !is_letter(unit[1]))) ||
                               (unit.starts_with('\'') && !unit.starts_with("''"));
    if (is_sudden_death || is_in_minutes || !moves.empty()) {
      names_minutes = names_minutes || is_sudden_death || is_in_minutes;
      periods.push_back(std::exchange(moves, "") + digits);
    } else if (unit == "/") {
      moves = digits + '/';
    } else if (bonus.empty() && !periods.empty()) {
      const bool is_delay = lead.ends_with('d') || lead.ends_with("delay") || unit.ends_with("delay");
      bonus = (is_delay ? 'd' : '+') + digits;
    } else {
      return {};
    }
  }
  // A second base without a count of moves, as in "90 min + 30 min", leaves open when it begins.
  const auto open_ended = std::ranges::count_if(
      periods, [](const std::string& period) { return period.find('/') == std::string::npos; });
  if (!names_minutes || open_ended > 1) return {};
  for (std::string& period : periods) period += bonus;
  return minutes_to_seconds(join(periods, ":"));
}

}  // namespace plypipe::inline games
