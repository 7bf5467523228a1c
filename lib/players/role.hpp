#pragma once

#include "policy/model.hpp"
#include "uci/option_table.hpp"

namespace plypipe {

// Whom a policy plays as: what the UCI options say, or else the game that is being scored, or else the model.
class Role {
 public:
  explicit Role(const policy::Model& model) : model_(model), elo_(model.own.rating.value_or(1500)) {}

  void declare_options(OptionTable& options);

  policy::Conditions in_play() const;
  policy::Conditions in_record(const Game& record, Color side) const;

 private:
  policy::Conditions over(policy::Conditions rest) const;

  const policy::Model& model_;
  bool limits_strength_ = false;
  int elo_;
  policy::Conditions chosen_;  // But for the rating.
};

}  // namespace plypipe
