#pragma once

#include "engine/sampler.hpp"
#include "players/calculator.hpp"
#include "policy/model.hpp"

namespace plypipe::players {

// What all engines of one policy share.
class Human {
 public:
  using Conditioner = std::function<engine::Conditions(const engine::Request&)>;

  explicit Human(const Safetensors& file);

  const std::shared_ptr<const policy::QuantisedModel>& model() const { return model_; }

  std::unique_ptr<engine::Engine> player() const;  // With all its options and manners.
  // The part of that which picks moves.
  std::unique_ptr<engine::Engine> mover(const std::shared_ptr<engine::Sampler>& sampler,
                                        const Conditioner& conditions) const;

 private:
  std::shared_ptr<const policy::QuantisedModel> model_;
  std::shared_ptr<engine::Evaluator> evaluator_;
  std::shared_ptr<Calculator> calculator_;
};

}  // namespace plypipe::players
