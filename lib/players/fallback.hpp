#pragma once

#include "engine/wrapper.hpp"

namespace plypipe::players {

// Has another model move where the engine within is at a loss, and says so. Its option is Fallback.
class Fallback : public engine::Wrapper {
 public:
  struct Obstacle {
    std::string_view cause;
    bool is_total;  // The engine cannot answer at all. Otherwise it only plays badly.
  };
  using Check = std::function<std::optional<Obstacle>(const History&)>;

  // `stand_in` may be null. Its name must last as long as any answer.
  Fallback(std::unique_ptr<engine::Engine> inner, Check check, std::unique_ptr<engine::Engine> stand_in,
           std::string_view stand_in_name);

  bool prepare(const engine::Request& request, engine::Batch& batch) override;
  // Throws UsageError if nobody can move.
  engine::Answer think(const engine::Request& request, engine::SearchControl& control) override;
  // Nobody stands in here: an answer is the engine's own, or ranks nothing.
  std::vector<engine::Answer> analyse_all(std::span<const engine::Request> requests) override;

 private:
  bool is_on_call() const { return allowed_ && stand_in_; }

  Check check_;
  std::unique_ptr<engine::Engine> stand_in_;
  std::string_view stand_in_name_;
  bool allowed_ = true;
};

}  // namespace plypipe::players
