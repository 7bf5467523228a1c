#pragma once

#include "engine/sampler.hpp"
#include "engine/wrapper.hpp"
#include "players/calculator.hpp"

namespace plypipe::players {

// People resign lost games, so their games teach little of how to mate. This steps in with a short search
// when the engine is winning and gets nowhere, and in some pawn endings. Both grow with the rating.
class Finishing : public engine::Wrapper {
 public:
  using Rating = std::function<int(const engine::Request&)>;

  Finishing(std::unique_ptr<engine::Engine> inner, std::shared_ptr<engine::Sampler> sampler,
            std::shared_ptr<Calculator> calculator, Rating rating)
      : Wrapper(std::move(inner)),
        sampler_(std::move(sampler)),
        calculator_(std::move(calculator)),
        rating_(std::move(rating)) {}

  bool prepare(const engine::Request& request, engine::Batch& batch) override;
  engine::Answer think(const engine::Request& request, engine::SearchControl& control) override;

 private:
  bool takes_over(const engine::Request& request) const;
  engine::Answer calculate(const engine::Request& request, engine::Answer intuition,
                           engine::SearchControl& control) const;

  std::shared_ptr<engine::Sampler> sampler_;
  std::shared_ptr<Calculator> calculator_;
  Rating rating_;
  bool is_preparing_ = false;  // The engine within has begun on the request.
};

}  // namespace plypipe::players
