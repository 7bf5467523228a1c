#pragma once

#include <functional>

#include "chess/exchange.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "engine/sampling.hpp"

namespace plypipe::engine {

// Answers each query by a function, and keeps the size of each batch.
class FakeEvaluator : public Evaluator {
 public:
  explicit FakeEvaluator(std::function<Evaluation(const Query&)> answer, std::size_t size = 8)
      : answer_(std::move(answer)), size_(size) {}

  std::size_t batch_size() const override { return size_; }
  void evaluate(std::span<const Query> queries, std::span<Evaluation> evaluations) override {
    batches.push_back(queries.size());
    for (std::size_t i = 0; i < queries.size(); ++i) evaluations[i] = answer_(queries[i]);
  }

  std::vector<std::size_t> batches;

 private:
  std::function<Evaluation(const Query&)> answer_;
  std::size_t size_;
};

// Logits of 0, but for one move in UCI's notation.
inline Evaluation favouring(const Query& query, std::string_view favourite, float logit) {
  Evaluation evaluation;
  for (const Move move : query.moves)
    evaluation.logits.push_back(to_uci(move, false) == favourite ? logit : 0);
  return evaluation;
}

inline float material_value(const Position& position) {
  int lead = 0;
  for (const Square square : Squares(position.occupied() ^ position.pieces(King)))
    lead += (position.color_on(square) == position.mover() ? 1 : -1) * kPieceValues[position.type_on(square)];
  return value_of(lead);
}

inline std::unique_ptr<Engine> sampling_engine(
    std::shared_ptr<Evaluator> evaluator,
    const std::shared_ptr<Sampler>& sampler = std::make_shared<Sampler>(0), Style style = {}) {
  auto engine = std::make_unique<Sampling>(Sampling::Parts{
      "fake", std::move(evaluator), sampler,
      [](const Request&) { return Conditions{.rating = 2000, .opponent_rating = 1000}; }, style});
  sampler->declare_options(engine->options());
  engine->set_option("Seed", "1");
  return engine;
}

inline Request request_at(std::string_view fen, const Limits& limits = {}) {
  return request_for({parse_fen(fen)}, limits);
}

inline std::string move_of(Engine& engine, const Request& request) {
  SearchControl control;
  return to_uci(engine.think(request, control).move, false);
}

}  // namespace plypipe::engine
