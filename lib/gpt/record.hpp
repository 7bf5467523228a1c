#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpt/tokenizer.hpp"
#include "train/move_targets.hpp"
#include "train/player_games.hpp"

namespace plypipe::gpt {

// A game as training keeps it. A plain record is its token ids, and every token but the first is learned.
struct Record {
  std::vector<tokens::TokenId> tokens;

  // What to predict in the place of a token; nothing if it is not learned.
  std::span<const train::MoveTarget> targets(std::size_t token) const {
    return std::span(targets_).subspan(starts_[token], starts_[token + 1] - starts_[token]);
  }

  // `ids` are all the tokens of the game. Unless both sides are learned, only the moves of one are. Of a game
  // with shares, only those are.
  static std::string encode(const Game& game, std::span<const tokens::TokenId> ids,
                            const MoveTokenizer& tokenizer, train::LearnedSides learned);
  explicit Record(std::string_view bytes);

 private:
  void add(tokens::TokenId token, bool is_learned);

  std::vector<train::MoveTarget> targets_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace plypipe::gpt
