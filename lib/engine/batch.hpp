#pragma once

#include <vector>

#include "engine/evaluator.hpp"

namespace plypipe::engine {

// The queue in which the queries of many games wait, so that each model gets them together.
class Batch {
 public:
  // What the query points to, and `answer`, must stay in place until the batch has run.
  void add(Evaluator& evaluator, Query query, Evaluation& answer);
  void take_all_of(Batch& other);

  // Answers every query, in calls as large as each model takes. False if there was none.
  bool run();

 private:
  struct Queue {
    Evaluator* evaluator;
    std::vector<Query> queries;
    std::vector<Evaluation*> answers;
  };

  Queue& queue_of(Evaluator& evaluator);

  std::vector<Queue> queues_;
};

}  // namespace plypipe::engine
