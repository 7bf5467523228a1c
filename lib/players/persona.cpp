#include "players/persona.hpp"

#include "base/text.hpp"

namespace plypipe::players {
namespace {
constexpr int kFirstRatedYear = 1970;  // FIDE's first list.

policy::Conditions filled_in(policy::Conditions first, const policy::Conditions& second) {
  if (!first.rating) first.rating = second.rating;
  if (!first.year) first.year = second.year;
  if (first.speed == Speed::Unknown) first.speed = second.speed;
  if (!first.player) first.player = second.player;
  return first;
}

}  // namespace

void Persona::declare_options(engine::OptionTable& options) {
  options.check("UCI_LimitStrength", limits_strength_);
  options.spin("UCI_Elo", elo_, policy::kRatings);
  options.text("Player", "", [this](std::string_view name) {
    chosen_.player = trim(name).empty() ? std::nullopt : std::optional(model_.roster.choose(trim(name)));
  });
  options.spin("Year", 0, {0, 9999},
               [this](int year) { chosen_.year = year == 0 ? std::nullopt : std::optional(year); });
  options.text("Speed", "", [this](std::string_view name) {
    chosen_.speed = trim(name).empty() ? Speed::Unknown : policy::parse_speed(trim(name));
  });
}

policy::Conditions Persona::over(policy::Conditions rest) const {
  if (limits_strength_) rest.rating = elo_;
  return filled_in(chosen_, rest);
}

policy::Conditions Persona::in_play() const {
  policy::Conditions conditions = over(model_.own);
  const bool could_be_rated = conditions.year.value_or(kFirstRatedYear) >= kFirstRatedYear;
  if (!conditions.rating && !conditions.player && could_be_rated) conditions.rating = policy::kRatings.most;
  return conditions;
}

policy::Conditions Persona::in_record(const engine::GameContext& game, Color side) const {
  policy::Conditions conditions = policy::conditions_of(game.ratings[side], game.date, game.time_control);
  conditions.player = model_.own.player ? model_.own.player : model_.roster.find(game.players[side]);
  return over(conditions);
}

}  // namespace plypipe::players
