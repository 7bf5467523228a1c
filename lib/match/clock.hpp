#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace plypipe::match {

struct TimeControl {
  std::chrono::milliseconds base{}, increment{};
  std::optional<int> moves;  // The base is added again after so many.

  std::string text() const;  // As in PGN.
  bool operator==(const TimeControl&) const = default;
};

// Reads "[MOVES/]SECONDS[+SECONDS]". Throws UsageError.
TimeControl parse_time_control(std::string_view text);

// One player's clock.
class GameClock {
 public:
  explicit GameClock(const TimeControl& control) : control_(control), left_(control.base) {}

  std::chrono::milliseconds left() const { return std::chrono::floor<std::chrono::milliseconds>(left_); }
  std::chrono::milliseconds increment() const { return control_.increment; }
  std::optional<int> moves_to_go() const;

  // Charges for a move, and returns false if the flag fell. Time overstepped within the margin is forgiven.
  bool spend(std::chrono::microseconds elapsed, std::chrono::milliseconds margin);

 private:
  TimeControl control_;
  std::chrono::microseconds left_;
  int moves_made_ = 0;
};

}  // namespace plypipe::match
