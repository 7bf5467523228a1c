#pragma once

#include <memory>

#include "engine/evaluator.hpp"
#include "policy/model.hpp"

namespace plypipe::policy {

// It gives logits, the values of the position and its moves, and conduct if the network has it.
std::shared_ptr<engine::Evaluator> evaluator_of(std::shared_ptr<const QuantisedModel> model);

// Adds to another model's answers the values that this policy would give.
std::shared_ptr<engine::Evaluator> with_values_of(std::shared_ptr<const QuantisedModel> judge,
                                                  std::shared_ptr<engine::Evaluator> model);

}  // namespace plypipe::policy
