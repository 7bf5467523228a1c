#include "players/persona.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "policy/features/conditions.hpp"

namespace plypipe::players {
namespace {

// UCI has "TITLE RATING human|computer NAME", with "none" for what is unknown. A rating alone will do too.
std::optional<int> opponent_rating_in(std::string_view text) {
  const auto words = split_words(text);
  return words.empty() ? std::nullopt : parse_number<int>(words[words.size() > 1 ? 1 : 0]);
}

}  // namespace

void Persona::offer_rating(engine::OptionTable& options, int initial, Range range) {
  elo_ = initial;
  options.check("UCI_LimitStrength", limits_strength_);
  options.spin("UCI_Elo", elo_, range);
}

void Persona::offer_opponent(engine::OptionTable& options) {
  options.text("UCI_Opponent", "",
               [this](std::string_view text) { chosen_.opponent_rating = opponent_rating_in(text); });
}

void Persona::offer_player(engine::OptionTable& options, const policy::Roster& roster) {
  options.text("Player", "", [this, &options, &roster](std::string_view text) {
    const std::string_view given = trim(text);
    if (given.empty()) return chosen_.player.reset();
    chosen_.player = roster.choose(given);
    if (const auto fitting = roster.candidates(given); fitting.size() > 1)
      options.remark(
          fmt::format("{} is taken to mean the first of: {}", excerpt(given), join(fitting, "; ")));
  });
  options.find("Player")->choices = roster.names();
}

void Persona::offer_year(engine::OptionTable& options) {
  options.spin("Year", 0, {0, 9999},
               [this](int year) { chosen_.year = year == 0 ? std::nullopt : std::optional(year); });
}

void Persona::offer_speed(engine::OptionTable& options) {
  options.text("Speed", "", [this](std::string_view name) {
    chosen_.speed = trim(name).empty() ? Speed::Unknown : policy::parse_speed(trim(name));
  });
}

void Persona::offer_words(engine::OptionTable& options, std::function<void(std::string_view)> check) {
  options.text("Conditions", "", [this, check = std::move(check)](std::string_view words) {
    check(words);
    chosen_.words = words;
  });
}

engine::Conditions Persona::over(const engine::Conditions& rest, const engine::Request& request) const {
  engine::Conditions all = chosen_;
  all.rating = limits_strength_ ? elo_ : rest.rating;
  if (!all.year) all.year = rest.year;
  if (all.speed == Speed::Unknown) all.speed = request.speed;
  if (all.speed == Speed::Unknown) all.speed = rest.speed;
  if (!all.player) all.player = rest.player;
  if (!all.opponent_rating)
    all.opponent_rating = rest.opponent_rating ? rest.opponent_rating : request.opponent_rating;

  const auto seconds = [](engine::Millis time) { return std::chrono::duration<double>(time).count(); };
  if (const engine::Limits& limits = request.limits; limits.time_left)
    all.clocks = {
        seconds(*limits.time_left),
        seconds(limits.opponent_time_left.count() > 0 ? limits.opponent_time_left : *limits.time_left),
        seconds(limits.increment)};
  return all;
}

}  // namespace plypipe::players
