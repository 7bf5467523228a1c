#pragma once

#include <functional>
#include <memory>

#include "engine/engine.hpp"
#include "engine/sampler.hpp"

namespace plypipe::engine {

// How a model's moves are drawn, beyond the temperature.
struct Style {
  float least_odds = 0;  // Moves this much less likely than the likeliest are never drawn.
  double (*tempering)(const Position&, const Conditions&) = nullptr;  // A factor of the temperature.
  std::uint64_t (*nodes)(const Conditions&) = nullptr;  // Of a short search, when Search is off.
};

// Makes an engine of any evaluator. It draws a move by the logits, or without those by the moves' values.
// With the option Search it draws by the visits of a tree search. Its other option is MultiPV, without which
// only an analysis ranks the moves.
class Sampling : public Engine {
 public:
  struct Parts {
    std::string name;
    std::shared_ptr<Evaluator> evaluator;
    std::shared_ptr<Sampler> sampler;
    std::function<Conditions(const Request&)> conditions;
    Style style;
  };

  explicit Sampling(Parts parts);
  ~Sampling() override;

  std::string name() const override { return parts_.name; }
  void new_game() override;
  std::size_t batch_size() const override { return searches_ ? 1 : parts_.evaluator->batch_size(); }

  bool prepare(const Request& request, Batch& batch) override;
  Answer think(const Request& request, SearchControl& control) override;
  Answer analyse(const Request& request) override;
  std::vector<Answer> analyse_all(std::span<const Request> requests) override;

 private:
  class Thought;
  enum class Purpose { Play, Analysis };

  std::unique_ptr<Thought> begin(const Request& request, Purpose purpose) const;
  void report(const Thought& thought, const Request& request, const Answer& answer,
              SearchControl& control) const;

  Parts parts_;
  std::unique_ptr<Cache> cache_ = parts_.evaluator->new_cache();
  std::unique_ptr<Thought> prepared_;
  int lines_ = 1;
  bool searches_ = false;
};

}  // namespace plypipe::engine
