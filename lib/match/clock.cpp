#include "match/clock.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe::match {
namespace {

using std::chrono::milliseconds;

std::optional<milliseconds> parse_seconds(std::string_view text) {
  const auto seconds = parse_number<double>(text);
  if (!seconds || std::isnan(*seconds) || *seconds < 0 || *seconds > 1e6) return std::nullopt;
  return milliseconds(std::llround(*seconds * 1000));
}

double in_seconds(milliseconds time) { return static_cast<double>(time.count()) / 1000; }

}  // namespace

std::string TimeControl::text() const {
  return fmt::format("{}{}+{}", moves ? std::to_string(*moves) + '/' : "", in_seconds(base),
                     in_seconds(increment));
}

TimeControl parse_time_control(std::string_view text) {
  const auto periods = split(text, '/');
  const auto times = split(periods.back(), '+');
  const auto moves = periods.size() == 2 ? parse_number<int>(periods[0]) : std::nullopt;
  const auto base = parse_seconds(times[0]);
  const auto increment = times.size() == 2 ? parse_seconds(times[1]) : milliseconds(0);
  if (!base || !increment || times.size() > 2 || (periods.size() > 1 && moves.value_or(0) < 1))
    throw UsageError(excerpt(text) + " is not of the form [MOVES/]SECONDS[+SECONDS]");
  if (base->count() == 0) throw UsageError("the clock must start above 0");
  return {*base, *increment, moves};
}

std::optional<int> GameClock::moves_to_go() const {
  if (!control_.moves) return std::nullopt;
  return *control_.moves - moves_made_ % *control_.moves;
}

bool GameClock::spend(std::chrono::microseconds elapsed, milliseconds margin) {
  if (elapsed > left_ + margin) return false;
  left_ -= std::min(elapsed, left_);
  left_ += control_.increment;
  if (moves_to_go() == 1) left_ += control_.base;
  ++moves_made_;
  return true;
}

}  // namespace plypipe::match
