#include "train/optimiser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "nn/elementwise.hpp"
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
      shared_(learner.shared_rows()),
      workers_(threads),
      divider_(threads),
      pool_(threads) {
  for (const SharedRows& rows : shared_)
    group_steps_.resize(group_steps_.size() + rows.groups.size() * rows.width);
  group_gradients_ = group_steps_;
  state_.mean.resize(parameters_.values().size() + group_steps_.size());
  state_.variance.resize(state_.mean.size());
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

  std::atomic<std::size_t> next_matrix = 0;
  if (!shared_.empty()) pool_.run([&](unsigned thread) { step_groups(common, thread); });
  pool_.run([&](unsigned thread) {
    const auto step_for = [&](const nn::Parameter& tensor) {
      AdamWStep step = common;
      step.kept = tensor.decays ? static_cast<float>(1 - learning_rate * options_.weight_decay) : 1;
      step.limit = tensor.limit;
      return step;
    };
    const std::vector<nn::Parameter>& tensors = parameters_.tensors();
    for (const nn::Parameter& tensor : tensors)
      if (const auto [from, size] = part_of(tensor.slot, thread); size > 0 && !takes_muon(tensor))
        adamw_update(step_for(tensor), &parameters_.values()[from], &workers_.front().gradient[from],
                     &state_.mean[from], &state_.variance[from], size);
    for (std::size_t i = 0; options_.muon && (i = next_matrix++) < tensors.size();)
      if (takes_muon(tensors[i])) muon_update(tensors[i], step_for(tensors[i]), learning_rate);
  });
  if (!shared_.empty()) pool_.run([&](unsigned thread) { move_shared_rows(thread); });
}

bool Optimiser::takes_muon(const nn::Parameter& tensor) const {
  return options_.muon && tensor.role == nn::Parameter::Role::Product;
}

// The scale gives the update the size of one of AdamW, so that one rate serves both.
void Optimiser::muon_update(const nn::Parameter& tensor, const AdamWStep& step, double learning_rate) {
  constexpr float kMomentum = 0.95F;
  const std::span<float> weights = parameters_[tensor.slot],
                         momentum = tensor.slot.in(std::span(state_.mean)),
                         update = tensor.slot.in(std::span(workers_.front().gradient));
  const float gradient_scale = step.gradient_scale, kept = step.kept;
  for (std::size_t i = 0; i < update.size(); ++i) {
    const float gradient = gradient_scale * update[i];
    momentum[i] = kMomentum * momentum[i] + gradient;
    update[i] = gradient + kMomentum * momentum[i];
  }
  learner_.orthogonaliser()(nn::as_matrix(update, tensor.shape[1]));
  const auto rate =
      static_cast<float>(learning_rate * 0.2 * std::sqrt(std::max(tensor.shape[0], tensor.shape[1])));
  for (std::size_t i = 0; i < update.size(); ++i)
    weights[i] = kept * weights[i] - rate * std::exchange(update[i], 0.0F);
}

void Optimiser::step_groups(const AdamWStep& step, unsigned thread) {
  AdamWStep from_zero = step;
  from_zero.kept = 0;
  from_zero.limit = HUGE_VALF;
  std::size_t at = 0, number = 0;
  for (const auto& [table, width, groups] : shared_)
    for (const std::vector<std::uint32_t>& rows : groups) {
      const std::size_t own = std::exchange(at, at + width), moments = parameters_.values().size() + own;
      if (number++ % pool_.size() != thread) continue;
      const auto gradient = nn::as_matrix(table.in(std::span(workers_.front().gradient)), width);
      for (const std::uint32_t row : rows)
        add_to(gradient.some_rows(row, 1), {&group_gradients_[own], 1, width});
      adamw_update(from_zero, &group_steps_[own], &group_gradients_[own], &state_.mean[moments],
                   &state_.variance[moments], width);
    }
}

void Optimiser::move_shared_rows(unsigned thread) {
  const float* step = group_steps_.data();
  for (const auto& [table, width, groups] : shared_) {
    const nn::Matrix weights = nn::as_matrix(parameters_[table], width);
    const std::size_t first = weights.rows * thread / pool_.size(),
                      end = weights.rows * (thread + 1) / pool_.size();
    for (const std::vector<std::uint32_t>& rows : groups) {
      for (const std::uint32_t row : rows)
        if (row >= first && row < end) nn::add_to({step, 1, width}, weights.some_rows(row, 1));
      step += width;
    }
  }
}

}  // namespace plypipe::train
