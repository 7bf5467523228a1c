#include "engine/batch.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace plypipe::engine {

Batch::Queue& Batch::queue_of(Evaluator& evaluator) {
  const auto found = std::ranges::find(queues_, &evaluator, &Queue::evaluator);
  return found != queues_.end() ? *found : queues_.emplace_back(Queue{&evaluator});
}

void Batch::add(Evaluator& evaluator, Query query, Evaluation& answer) {
  Queue& queue = queue_of(evaluator);
  queue.queries.push_back(std::move(query));
  queue.answers.push_back(&answer);
}

void Batch::take_all_of(Batch& other) {
  for (Queue& theirs : std::exchange(other.queues_, {})) {
    Queue& ours = queue_of(*theirs.evaluator);
    std::ranges::move(theirs.queries, std::back_inserter(ours.queries));
    std::ranges::copy(theirs.answers, std::back_inserter(ours.answers));
  }
}

bool Batch::run() {
  const std::vector<Queue> queues = std::exchange(queues_, {});
  for (const auto& [evaluator, queries, answers] : queues)
    for (std::size_t first = 0; first < queries.size(); first += evaluator->batch_size()) {
      std::vector<Evaluation> evaluations(std::min(evaluator->batch_size(), queries.size() - first));
      evaluator->evaluate(std::span(queries).subspan(first, evaluations.size()), evaluations);
      for (std::size_t i = 0; i < evaluations.size(); ++i) *answers[first + i] = std::move(evaluations[i]);
    }
  return !queues.empty();
}

}  // namespace plypipe::engine
