#pragma once

#include <memory>

#include "engine/evaluator.hpp"
#include "gpt/folder.hpp"

namespace plypipe::gpt {

// Whether a GPT-2 can be asked about the game at all: it reads the moves from the standard start.
bool is_expressible(const History& game);

// It gives logits and token logits. Its queries need a cache, and games that are expressible.
std::shared_ptr<engine::Evaluator> evaluator_of(std::shared_ptr<const Model> model);

}  // namespace plypipe::gpt
