#include "engine/evaluator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "chess/movegen.hpp"
#include "chess/outcome.hpp"

namespace plypipe::engine {
namespace {

constexpr float kHalfWon = 400;  // In centipawns.

class OnePlyEvaluator : public Evaluator {
 public:
  explicit OnePlyEvaluator(std::shared_ptr<Evaluator> model) : model_(std::move(model)) {}

  std::size_t batch_size() const override { return model_->batch_size(); }

  void evaluate(std::span<const Query> queries, std::span<Evaluation> evaluations) override {
    model_->evaluate(queries, evaluations);
    std::vector<Child> children;
    for (std::size_t i = 0; i < queries.size(); ++i)
      if (evaluations[i].logits.empty()) add_children(queries[i], evaluations[i].move_values, children);
    settle(children);
    for (Evaluation& evaluation : evaluations)
      if (evaluation.logits.empty()) evaluation.value = std::ranges::max(evaluation.move_values);
  }

 private:
  struct Child {
    History game;
    MoveList moves;
    Conditions conditions;
    float* move_value;
  };

  void add_children(const Query& query, std::vector<float>& move_values, std::vector<Child>& children) {
    move_values.resize(query.moves.size());
    for (std::size_t i = 0; i < query.moves.size(); ++i) {
      History next = *query.game;
      next.play(query.moves[i]);
      if (const auto ending = ending_by_rules(next)) {
        move_values[i] = ending == Ending::Checkmate ? 1 : 0;
        continue;
      }
      const MoveList replies = legal_moves(next.now);
      children.push_back({std::move(next), replies, query.conditions.for_opponent(), &move_values[i]});
      if (children.size() == batch_size()) settle(children);
    }
  }

  void settle(std::vector<Child>& children) {
    constexpr float kShortOfMate = 0.999F;  // However sure a model is, a mate on the board is better.
    if (children.empty()) return;
    std::vector<Query> queries;
    queries.reserve(children.size());
    for (const Child& child : children) queries.push_back({&child.game, child.moves, child.conditions});
    std::vector<Evaluation> evaluations(queries.size());
    model_->evaluate(queries, evaluations);
    for (std::size_t i = 0; i < children.size(); ++i)
      *children[i].move_value = -kShortOfMate * evaluations[i].known_value();
    children.clear();
  }

  std::shared_ptr<Evaluator> model_;
};

}  // namespace

Conditions Conditions::for_opponent() const {
  Conditions other = *this;
  if (opponent_rating && rating) std::swap(other.rating, other.opponent_rating);
  if (other.clocks) std::swap(other.clocks->own, other.clocks->opponent);
  return other;
}

float Evaluation::known_value() const {
  if (!value) throw Error("the model gives no value, and looking ahead needs one");
  return *value;
}

float value_of(int centipawns) {
  return static_cast<float>(centipawns) / (kHalfWon + std::abs(static_cast<float>(centipawns)));
}

int centipawns_of(float value) {
  return static_cast<int>(std::lround(kHalfWon * value / std::max(1 - std::abs(value), 0.04F)));
}

std::shared_ptr<Evaluator> looking_one_ply_ahead(std::shared_ptr<Evaluator> model) {
  return std::make_shared<OnePlyEvaluator>(std::move(model));
}

}  // namespace plypipe::engine
