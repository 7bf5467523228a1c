#include "train/optimiser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "train/adamw.hpp"

namespace plypipe::train {

const std::vector<RecordBatch>& BatchDivider::divide(RecordBatch batch) {
  // So many records a thread even out by themselves, and sorting them would cost more than it saves.
  constexpr std::size_t kPlenty = 128;
  const std::size_t threads = shares_.size();
  if (threads > 1 && batch.size() < kPlenty * threads) {
    deal_longest_first(batch);
    return shares_;
  }
  for (std::size_t i = 0; i < threads; ++i) {
    const std::size_t from = batch.size() * i / threads, to = batch.size() * (i + 1) / threads;
    shares_[i] = batch.subspan(from, to - from);
  }
  return shares_;
}

void BatchDivider::deal_longest_first(RecordBatch batch) {
  by_length_.resize(batch.size());
  std::iota(by_length_.begin(), by_length_.end(), 0);
  std::sort(by_length_.begin(), by_length_.end(), [batch](std::size_t a, std::size_t b) {
    return std::pair(batch[a].size(), b) > std::pair(batch[b].size(), a);
  });
  for (Pile& pile : piles_) {
    pile.records.clear();
    pile.bytes = 0;
  }
  for (const std::size_t i : by_length_) {
    Pile& lightest = *std::min_element(piles_.begin(), piles_.end(),
                                       [](const Pile& a, const Pile& b) { return a.bytes < b.bytes; });
    lightest.records.push_back(batch[i]);
    lightest.bytes += batch[i].size();
  }
  for (std::size_t i = 0; i < piles_.size(); ++i) shares_[i] = piles_[i].records;
}

Optimiser::Optimiser(Learner& learner, const AdamWOptions& options, unsigned threads, Seed seed)
    : learner_(learner),
      parameters_(learner.parameters()),
      options_(options),
      seed_(seed),
      workers_(threads),
      divider_(threads),
      pool_(threads) {
  state_.mean.resize(parameters_.values().size());
  state_.variance.resize(parameters_.values().size());
  workers_.front().gradient.resize(parameters_.values().size());
}

LossSums Optimiser::step(RecordBatch batch, double learning_rate) {
  const LossSums score = run(batch, true);
  const double samples = score.samples > 0 ? score.samples : 1;
  const double norm = gather_gradients() / samples;
  if (!std::isfinite(score.loss) || !std::isfinite(norm))
    throw Error(fmt::format("the {} became NaN or infinite at step {}; try a lower --learning-rate",
                            std::isfinite(score.loss) ? "gradient" : "loss", state_.steps + 1));
  const double clipped = options_.clip > 0 && norm > options_.clip ? options_.clip / norm : 1;
  update(clipped / samples, learning_rate);
  return score;
}

LossSums Optimiser::run(RecordBatch batch, bool learns) {
  const std::vector<RecordBatch>& shares = divider_.divide(batch);
  const Seed step_seed{Random(seed_, state_.steps).bits()};
  pool_.run([&](unsigned thread) {
    Worker& worker = workers_[thread];
    worker.score = {};
    const bool divided = learner_.divides_weights();
    if (!divided && shares[thread].empty()) return;
    Pass pass{.thread = thread, .random = Random(step_seed, thread), .team = divided ? &pool_ : nullptr};
    if (learns && !divided)
      worker.gradient.resize(parameters_.values().size());  // Only a thread that gets work pays for one.
    if (learns) pass.gradient = (divided ? workers_.front() : worker).gradient;
    worker.score = learner_.run(divided ? batch : shares[thread], pass);
  });
  LossSums total;
  for (const Worker& worker : workers_) total += worker.score;
  return total;
}

nn::Slot Optimiser::part_of(nn::Slot tensor, unsigned thread) const {
  constexpr std::size_t kLine = nn::kCacheLine / sizeof(float);
  const std::size_t lines = (tensor.size + kLine - 1) / kLine;
  const auto edge = [&](unsigned number) {
    return std::min(lines * number / pool_.size() * kLine, tensor.size);
  };
  return {tensor.offset + edge(thread), edge(thread + 1) - edge(thread)};
}

double Optimiser::gather_gradients() {
  constexpr std::size_t kChunk = 2048;  // Stays in the first cache while every thread's part is added to it.
  pool_.run([&](unsigned thread) {
    double squares = 0;
    for (const nn::Parameter& tensor : parameters_.tensors()) {
      const nn::Slot part = part_of(tensor.slot, thread);
      for (std::size_t at = part.offset, end = at + part.size; at < end; at += kChunk) {
        const std::size_t size = std::min(kChunk, end - at);
        float* total = &workers_.front().gradient[at];
        for (Worker& other : std::span(workers_).subspan(1))
          if (!other.gradient.empty()) drain_into(&other.gradient[at], total, size);
        squares += sum_of_squares(total, size);
      }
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

  pool_.run([&](unsigned thread) {
    for (const nn::Parameter& tensor : parameters_.tensors()) {
      const auto [from, size] = part_of(tensor.slot, thread);
      if (size == 0) continue;
      AdamWStep step = common;
      step.kept = tensor.decays ? static_cast<float>(1 - learning_rate * options_.weight_decay) : 1;
      step.limit = tensor.limit;
      adamw_update(step, &parameters_.values()[from], &workers_.front().gradient[from], &state_.mean[from],
                   &state_.variance[from], size);
    }
  });
}

}  // namespace plypipe::train
