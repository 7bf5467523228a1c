#pragma once

#include "engine/engine.hpp"
#include "policy/roster.hpp"

namespace plypipe::players {

// The options that say whom a model plays as. Each kind of model offers those that it can use. The table and
// any roster must outlive their use.
class Persona {
 public:
  void offer_rating(engine::OptionTable& options, int initial,
                    Range range);  // UCI_LimitStrength and UCI_Elo.
  void offer_opponent(engine::OptionTable& options);
  void offer_player(engine::OptionTable& options, const policy::Roster& roster);
  void offer_year(engine::OptionTable& options);
  void offer_speed(engine::OptionTable& options);
  // `check` throws Error for words that the model does not know.
  void offer_words(engine::OptionTable& options, std::function<void(std::string_view)> check);

  // What the options say, or else `rest`, or else the request.
  engine::Conditions over(const engine::Conditions& rest, const engine::Request& request) const;
  bool has_year() const { return chosen_.year.has_value(); }

 private:
  bool limits_strength_ = false;
  int elo_ = 0;
  engine::Conditions chosen_;  // But for the rating.
};

}  // namespace plypipe::players
