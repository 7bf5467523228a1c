#include "nn/optimiser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "nn/adamw_kernels.hpp"

namespace plypipe {

Optimiser::Optimiser(Learner& learner, const AdamWOptions& options, unsigned threads, Seed seed)
    : learner_(learner),
      parameters_(learner.parameters()),
      options_(options),
      seed_(seed),
      workers_(threads),
      divider_(threads),
      team_(threads) {
  state_.mean.resize(parameters_.values().size());
  state_.variance.resize(parameters_.values().size());
  workers_.front().gradient.resize(parameters_.values().size());
}

Score Optimiser::step(Batch batch, double learning_rate) {
  const Score score = run(batch, true);
  const double samples = score.samples > 0 ? score.samples : 1;
  const double norm = gather_gradients() / samples;
  if (!std::isfinite(score.loss) || !std::isfinite(norm))
    throw Error(fmt::format("the {} became NaN or infinite at step {}; try a lower --learning-rate",
                            std::isfinite(score.loss) ? "gradient" : "loss", state_.steps + 1));
  const double clipped = options_.clip > 0 && norm > options_.clip ? options_.clip / norm : 1;
  update(clipped / samples, learning_rate);
  return score;
}

Score Optimiser::run(Batch batch, bool learns) {
  const std::vector<Batch>& shares = divider_.divide(batch);
  const Seed step_seed{Random(seed_, state_.steps).bits()};
  team_.run([&](unsigned thread) {
    Worker& worker = workers_[thread];
    worker.score = {};
    if (shares[thread].empty()) return;
    Pass pass{.thread = thread, .random = Random(step_seed, thread)};
    if (learns) {
      worker.gradient.resize(parameters_.values().size());  // Only a thread that gets work pays for one.
      pass.gradient = worker.gradient;
    }
    worker.score = learner_.run(shares[thread], pass);
  });
  Score total;
  for (const Worker& worker : workers_) total += worker.score;
  return total;
}

Slot Optimiser::part_of_weights(unsigned thread) const {
  constexpr std::size_t kLine = kCacheLine / sizeof(float);
  const std::size_t lines = parameters_.values().size() / kLine;
  const std::size_t from = lines * thread / team_.size(), to = lines * (thread + 1) / team_.size();
  return {from * kLine, (to - from) * kLine};
}

double Optimiser::gather_gradients() {
  constexpr std::size_t kChunk = 2048;  // Stays in the first cache while every thread's part is added to it.
  team_.run([&](unsigned thread) {
    const Slot part = part_of_weights(thread);
    double squares = 0;
    for (std::size_t at = part.offset, end = at + part.size; at < end; at += kChunk) {
      const std::size_t size = std::min(kChunk, end - at);
      float* total = &workers_.front().gradient[at];
      for (Worker& other : std::span(workers_).subspan(1))
        if (!other.gradient.empty()) drain_into(&other.gradient[at], total, size);
      squares += sum_of_squares(total, size);
    }
    workers_[thread].squares = squares;
  });
  double squares = 0;
  for (const Worker& worker : workers_) squares += worker.squares;
  return std::sqrt(squares);
}

void Optimiser::update(double gradient_scale, double learning_rate) {
  const auto steps = static_cast<double>(++state_.steps);
  const AdamWStep common{
      .gradient_scale = static_cast<float>(gradient_scale),
      .beta1 = static_cast<float>(options_.beta1),
      .beta2 = static_cast<float>(options_.beta2),
      .epsilon = static_cast<float>(options_.epsilon),
      .step_size = static_cast<float>(learning_rate / (1 - std::pow(options_.beta1, steps))),
      .variance_scale = static_cast<float>(1 / (1 - std::pow(options_.beta2, steps)))};

  team_.run([&](unsigned thread) {
    const Slot part = part_of_weights(thread);
    for (const Parameter& tensor : parameters_.tensors()) {
      const std::size_t from = std::max(part.offset, tensor.slot.offset);
      const std::size_t to = std::min(part.offset + part.size, tensor.slot.offset + tensor.slot.size);
      if (from >= to) continue;
      AdamWStep step = common;
      step.kept = tensor.decays ? static_cast<float>(1 - learning_rate * options_.weight_decay) : 1;
      step.limit = tensor.limit;
      adamw_update(step, &parameters_.values()[from], &workers_.front().gradient[from], &state_.mean[from],
                   &state_.variance[from], to - from);
    }
  });
}

}  // namespace plypipe
