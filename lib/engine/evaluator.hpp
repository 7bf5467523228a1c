#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "chess/history.hpp"
#include "engine/conduct.hpp"
#include "games/moves.hpp"

namespace plypipe::engine {

// Who is to move and in what situation, as far as that is known. A model takes what it has learned to use.
struct Conditions {
  std::optional<int> rating, year;
  Speed speed = Speed::Unknown;
  std::optional<std::size_t> player;  // Among those whom the model knows.
  std::optional<int> opponent_rating;
  std::optional<Clocks> clocks;
  std::string words;  // A language model's own, such as "<speed:blitz>". They overrule the rest.

  Conditions for_opponent() const;  // One ply on. An opponent of unknown rating is taken for an equal.
};

// What a model keeps of one game so as to answer sooner, such as keys and values. No answer depends on it.
class Cache {
 public:
  virtual ~Cache() = default;
};

struct Query {
  const History* game = nullptr;
  std::span<const Move> moves;  // All legal moves, in the order of legal_moves. Never empty.
  Conditions conditions;
  const Game* record = nullptr;  // The recorded game that `game` is the start of, if any.
  Cache* cache = nullptr;        // From the evaluator's `new_cache`. Queries of one batch may share it.
};

// What a model lacks is empty, but it has logits or a value. All numbers are finite.
struct Evaluation {
  std::vector<float> logits;       // One for each move of the query.
  std::optional<float> value;      // For the mover, from -1 (lost) to 1 (won).
  std::vector<float> move_values;  // The same once each move is made, from a model that sees that anyway.
  std::optional<Conduct> conduct;
  std::vector<float> token_logits;  // Over the whole vocabulary of a model that can name an illegal move.

  float known_value() const;  // Throws Error if there is none.
};

// Unlike an expected score, this scale of values still tells a large lead from a larger one.
float value_of(int centipawns);
int centipawns_of(float value);

// A model, which answers batches of positions and knows nothing of playing. All engines of a run share one,
// and call it from any number of threads at once.
class Evaluator {
 public:
  Evaluator() = default;
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  virtual ~Evaluator() = default;

  virtual std::size_t batch_size() const = 0;  // The most queries in one call.
  virtual std::unique_ptr<Cache> new_cache() const { return nullptr; }

  // Fills an empty evaluation for each query, which does not depend on the other queries. Throws Error.
  virtual void evaluate(std::span<const Query> queries, std::span<Evaluation> evaluations) = 0;
};

// Where a model gives no logits, this fills in the moves' values by asking about the position after each.
std::shared_ptr<Evaluator> looking_one_ply_ahead(std::shared_ptr<Evaluator> model);

}  // namespace plypipe::engine
