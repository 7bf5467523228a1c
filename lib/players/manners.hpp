#pragma once

#include "engine/sampler.hpp"
#include "engine/wrapper.hpp"

namespace plypipe::players {

// These two act on the conduct that a model predicts.

// Resigns and agrees to draws as people do, but resigns only a lost game. Its option is Resign.
class Resigning : public engine::Wrapper {
 public:
  // UCI has no words for either, but GUIs and lichess-bot can do both at a score. No other report has these.
  static constexpr engine::MoverScore kResigns{false, -9999}, kAgrees{false, 0};

  Resigning(std::unique_ptr<engine::Engine> inner, std::shared_ptr<engine::Sampler> sampler,
            std::function<bool(const History&)> is_lost);

  bool agrees_to_draws() const override { return resigns_; }
  engine::Answer think(const engine::Request& request, engine::SearchControl& control) override;

 private:
  std::shared_ptr<engine::Sampler> sampler_;
  std::function<bool(const History&)> is_lost_;
  bool resigns_ = true;
};

// Says how long a person would take on the clock, which may be more than is left. With its option HumanTime
// it waits instead, and keeps within its time.
class Clock : public engine::Wrapper {
 public:
  Clock(std::unique_ptr<engine::Engine> inner, std::shared_ptr<engine::Sampler> sampler);

  engine::Answer think(const engine::Request& request, engine::SearchControl& control) override;

 private:
  std::shared_ptr<engine::Sampler> sampler_;
  bool waits_ = false;
};

}  // namespace plypipe::players
