#pragma once

#include "engine/engine.hpp"
#include "gpt/prompt.hpp"

namespace plypipe::gpt {

struct Prompt {
  explicit Prompt(const MoveTokenizer& of) : tokenizer(of) {}

  std::vector<tokens::TokenId> tokens(const std::vector<Move>& moves, const engine::GameContext* context,
                                      Result result) const {
    Game record;
    record.white_elo = context->ratings[White];
    record.black_elo = context->ratings[Black];
    record.time_control = context->time_control;
    return prompt(tokenizer, moves, {}, &record, result);
  }

  const MoveTokenizer& tokenizer;
};

}  // namespace plypipe::gpt
