#pragma once

#include <string_view>
#include <vector>

#include "games/game.hpp"
#include "gpt/lexicon.hpp"

namespace plypipe {

// Turns a game in progress into the tokens that a model is to continue.
class Prompt {
 public:
  explicit Prompt(const Lexicon& lexicon) : lexicon_(lexicon) {}

  // Condition tokens, such as "<white:2000> <speed:blitz>", to use whatever the game. Throws Error for one of
  // a kind that the model did not learn with, and then changes nothing.
  void choose_conditions(std::string_view words);

  // The moves are from the standard start. Each condition is the chosen one, or else that of `record`, or
  // else the commonest in training. The result is never the record's, which would give the game away: it is a
  // win for the side to move. Valid until the next call.
  const std::vector<TokenId>& tokens(const std::vector<Move>& moves, const Game* record);

  bool depends_on_mover() const;

 private:
  std::vector<TokenId> conditions(Color mover, const Game* record) const;

  const Lexicon& lexicon_;
  std::vector<TokenId> chosen_, tokens_;
};

}  // namespace plypipe
