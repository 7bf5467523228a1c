#pragma once

#include <memory>

#include "engine/engine.hpp"

namespace plypipe::engine {

// An engine that passes everything on to another, and shares its options. Each subclass adds one habit.
class Wrapper : public Engine {
 public:
  explicit Wrapper(std::unique_ptr<Engine> inner) : Engine(inner.get()), inner_(std::move(inner)) {}

  std::string name() const override { return inner_->name(); }
  void new_game() override { inner_->new_game(); }
  bool plays_chess960() const override { return inner_->plays_chess960(); }
  bool agrees_to_draws() const override { return inner_->agrees_to_draws(); }
  std::size_t batch_size() const override { return inner_->batch_size(); }

  bool prepare(const Request& request, Batch& batch) override { return inner_->prepare(request, batch); }
  Answer think(const Request& request, SearchControl& control) override {
    return inner_->think(request, control);
  }
  Answer analyse(const Request& request) final { return std::move(analyse_all({&request, 1}).front()); }
  std::vector<Answer> analyse_all(std::span<const Request> requests) override {
    return inner_->analyse_all(requests);
  }

 private:
  std::unique_ptr<Engine> inner_;
};

}  // namespace plypipe::engine
