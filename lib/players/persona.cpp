#include "players/persona.hpp"

#include "base/text.hpp"

namespace plypipe::players {
namespace {
constexpr int kFirstRatedYear = 1970;  // FIDE's first list.
constexpr int kMasterRating = 2600;    // In most years the highest rating is one player's, or nobody's.

policy::Conditions filled_in(policy::Conditions first, const policy::Conditions& second) {
  if (!first.rating) first.rating = second.rating;
  if (!first.year) first.year = second.year;
  if (first.speed == Speed::Unknown) first.speed = second.speed;
  if (!first.player) first.player = second.player;
  if (!first.opponent_rating) first.opponent_rating = second.opponent_rating;
  return first;
}

policy::Conditions with_situation(policy::Conditions conditions, const engine::Request& request) {
  const auto seconds = [](engine::Millis time) { return std::chrono::duration<double>(time).count(); };
  if (!conditions.opponent_rating) conditions.opponent_rating = request.opponent_rating;
  if (const engine::Limits& limits = request.limits; limits.time_left)
    conditions.clocks = {
        seconds(*limits.time_left),
        seconds(limits.opponent_time_left.count() > 0 ? limits.opponent_time_left : *limits.time_left),
        seconds(limits.increment)};
  return conditions;
}

// UCI has "TITLE RATING human|computer NAME", with "none" for what is unknown. A rating alone will do too.
std::optional<int> opponent_rating_in(std::string_view text) {
  const auto words = split_words(text);
  return words.empty() ? std::nullopt : parse_number<int>(words[words.size() > 1 ? 1 : 0]);
}

}  // namespace

void Persona::declare_options(engine::OptionTable& options) {
  options.check("UCI_LimitStrength", limits_strength_);
  options.spin("UCI_Elo", elo_, policy::kRatings);
  options.text("Player", "", [this](std::string_view name) {
    using enum policy::Roster::SharedSurname;
    chosen_.player = trim(name).empty() ? std::nullopt
                                        : std::optional(model_.roster.choose(
                                              trim(name), model_.version() > 1 ? IsRefused : MeansTheFirst));
  });
  options.find("Player")->choices = model_.roster.names();
  if (model_.version() > 1)
    options.text("UCI_Opponent", "",
                 [this](std::string_view text) { chosen_.opponent_rating = opponent_rating_in(text); });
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

policy::Conditions Persona::in_play(const engine::Request& request) const {
  policy::Conditions conditions = over(model_.own);
  const bool could_be_rated = conditions.year.value_or(kFirstRatedYear) >= kFirstRatedYear;
  if (!conditions.rating && !conditions.player && could_be_rated)
    conditions.rating = chosen_.year && model_.version() > 1 ? kMasterRating : policy::kRatings.most;
  return with_situation(conditions, request);
}

policy::Conditions Persona::in_record(const engine::Request& request) const {
  if (request.context == nullptr) return in_play(request);
  return with_situation(in_record(*request.context, request.game.now.mover()), request);
}

policy::Conditions Persona::in_record(const engine::GameContext& game, Color side) const {
  policy::Conditions conditions = policy::conditions_of(game.ratings[side], game.date, game.time_control);
  conditions.player = model_.own.player ? model_.own.player : model_.roster.find(game.players[side]);
  return over(conditions);
}

}  // namespace plypipe::players
