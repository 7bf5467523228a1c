#include "policy/evaluator.hpp"

#include <algorithm>

#include "engine/pool.hpp"
#include "policy/predictor.hpp"

namespace plypipe::policy {
namespace {

void add_move_values(std::span<const MoveProbe> probes, engine::Evaluation& evaluation) {
  evaluation.move_values.reserve(probes.size());
  for (const MoveProbe& probed : probes) evaluation.move_values.push_back(engine::value_of(probed.quiescent));
  evaluation.value = std::ranges::max(evaluation.move_values);
}

class PolicyEvaluator : public engine::Evaluator {
 public:
  explicit PolicyEvaluator(std::shared_ptr<const QuantisedModel> model) : model_(std::move(model)) {}

  std::size_t batch_size() const override { return FeatureBatch::kFull; }

  void evaluate(std::span<const engine::Query> queries, std::span<engine::Evaluation> evaluations) override {
    const auto worker = workers_.borrow();
    auto& [predictor, batch] = *worker;
    batch.clear();
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const State& state = predictor.follow(*queries[i].game);
      batch.add(state);
      batch.add(queries[i].conditions);
      add_move_values(state.turn().moves, evaluations[i]);
    }
    const std::span<const float> logs = predictor.log_probabilities(batch);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const auto of_position = batch.of_position(logs, i);
      evaluations[i].logits.assign(of_position.begin(), of_position.end());
      evaluations[i].conduct = predictor.conduct(i);
    }
  }

 private:
  struct Worker {
    explicit Worker(const QuantisedModel& model) : predictor(model) {}

    Predictor predictor;
    FeatureBatch batch{predictor.features(), predictor.probe()};
  };

  std::shared_ptr<const QuantisedModel> model_;
  engine::Pool<Worker> workers_{[this] { return std::make_unique<Worker>(*model_); }};
};

class ValuedEvaluator : public engine::Evaluator {
 public:
  ValuedEvaluator(std::shared_ptr<const QuantisedModel> judge, std::shared_ptr<engine::Evaluator> model)
      : judge_(std::move(judge)), model_(std::move(model)) {}

  std::size_t batch_size() const override { return model_->batch_size(); }
  std::unique_ptr<engine::Cache> new_cache() const override { return model_->new_cache(); }

  void evaluate(std::span<const engine::Query> queries, std::span<engine::Evaluation> evaluations) override {
    model_->evaluate(queries, evaluations);
    const auto probe = probes_.borrow();
    std::vector<MoveProbe> moves;
    for (std::size_t i = 0; i < queries.size(); ++i) {
      probe->probe(queries[i].game->now, moves);
      add_move_values(moves, evaluations[i]);
    }
  }

 private:
  std::shared_ptr<const QuantisedModel> judge_;
  std::shared_ptr<engine::Evaluator> model_;
  engine::Pool<QuiescenceProbe> probes_{[this] { return std::make_unique<QuiescenceProbe>(judge_->value); }};
};

}  // namespace

std::shared_ptr<engine::Evaluator> evaluator_of(std::shared_ptr<const QuantisedModel> model) {
  return std::make_shared<PolicyEvaluator>(std::move(model));
}

std::shared_ptr<engine::Evaluator> with_values_of(std::shared_ptr<const QuantisedModel> judge,
                                                  std::shared_ptr<engine::Evaluator> model) {
  return std::make_shared<ValuedEvaluator>(std::move(judge), std::move(model));
}

}  // namespace plypipe::policy
