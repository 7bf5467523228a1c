#pragma once

#include <optional>
#include <string>
#include <vector>

#include "games/classes.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe {

// The first 144 tokens of each of our vocabularies: begin, end, unknown, the conditions, and spares.
// Their ids never change; a new condition takes a spare's place.
const std::vector<std::string>& reserved_tokens();

inline constexpr TokenId kBeginToken{0}, kEndToken{1}, kUnknownToken{2};

TokenId rating_token(Color color, std::optional<int> elo);  // By hundreds, rounded down; 3900 at most.
TokenId speed_token(Speed speed);
TokenId result_token(Result result);

// Which facts about a game go before its moves.
struct Conditions {
  bool ratings = false, speed = false, result = false;

  // Always in this order: White's rating, Black's, speed, result.
  std::vector<TokenId> tokens_of(const Game& game) const;
};

}  // namespace plypipe
