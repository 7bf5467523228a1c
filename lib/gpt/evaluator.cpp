#include "gpt/evaluator.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "gpt/decoder.hpp"
#include "gpt/prompt.hpp"

namespace plypipe::gpt {
namespace {

struct GameCache : engine::Cache {
  std::array<KeyValues, 2> sides;  // For when their prompts differ from the start.
};

class GptEvaluator : public engine::Evaluator {
 public:
  explicit GptEvaluator(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

  // With more games at once, the products gain less than the keys and values cost.
  std::size_t batch_size() const override { return 48; }
  std::unique_ptr<engine::Cache> new_cache() const override { return std::make_unique<GameCache>(); }

  void evaluate(std::span<const engine::Query> queries, std::span<engine::Evaluation> evaluations) override {
    const MoveTokenizer& tokenizer = model_->tokenizer;
    std::vector<Decoder::Sequence> sequences;
    std::vector<engine::Evaluation*> decoded;
    const std::size_t vocabulary = model_->network.config().vocabulary;
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const engine::Query& query = queries[i];
      evaluations[i].token_logits.resize(vocabulary);
      auto ids = prompt(tokenizer, query.game->moves, query.conditions, query.record);
      if (ids.empty()) continue;  // A model without a begin token has no view on the first move.
      const Color side = by_mover_ ? query.game->now.mover() : White;
      sequences.push_back({std::move(ids), &dynamic_cast<GameCache&>(*query.cache).sides[side]});
      decoded.push_back(&evaluations[i]);
    }

    nn::Scratch memory;
    const nn::Matrix logits = memory.shaped(sequences.size(), vocabulary);
    decoder_.next_logits(sequences, logits);
    for (std::size_t row = 0; row < logits.rows; ++row) {
      if (!std::ranges::all_of(logits.row(row), [](float logit) { return std::isfinite(logit); }))
        throw Error("the model's output is NaN or infinite");
      std::ranges::copy(logits.row(row), decoded[row]->token_logits.begin());
    }
    for (std::size_t i = 0; i < queries.size(); ++i)
      evaluations[i].logits =
          move_logits(tokenizer, queries[i].game->now, queries[i].moves, evaluations[i].token_logits);
  }

 private:
  std::shared_ptr<const Model> model_;
  Decoder decoder_{model_->network};
  bool by_mover_ = prompt_depends_on_mover(model_->tokenizer);
};

}  // namespace

bool is_expressible(const History& game) { return game.start.same_placement_and_rights(Position()); }

std::shared_ptr<engine::Evaluator> evaluator_of(std::shared_ptr<const Model> model) {
  return std::make_shared<GptEvaluator>(std::move(model));
}

}  // namespace plypipe::gpt
