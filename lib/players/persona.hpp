#pragma once

#include "engine/engine.hpp"
#include "policy/model.hpp"

namespace plypipe::players {

// Whom a policy plays as: what the UCI options say, or else the game that is being scored, or else the model.
class Persona {
 public:
  explicit Persona(const policy::Model& model) : model_(model), elo_(model.own.rating.value_or(1500)) {}

  void declare_options(engine::OptionTable& options);

  policy::Conditions in_play(const engine::Request& request) const;
  policy::Conditions in_record(const engine::Request& request) const;  // If it has a context.
  policy::Conditions in_record(const engine::GameContext& game, Color side) const;

 private:
  policy::Conditions over(policy::Conditions rest) const;

  const policy::Model& model_;
  bool limits_strength_ = false;
  int elo_;
  policy::Conditions chosen_;  // But for the rating.
};

}  // namespace plypipe::players
