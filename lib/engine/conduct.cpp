#include "engine/conduct.hpp"

#include <algorithm>
#include <cmath>

#include "nn/softmax.hpp"

namespace plypipe::engine {
namespace {

// Clocks are recorded in whole seconds, so the edges lie between those.
constexpr std::array<double, Conduct::kTimeBins + 1> kTimeEdges{
    0,    0.5,  1.5,  2.5,  3.5,  4.5,   5.5,   6.5,   8.5,   10.5,  12.5,  15.5,  19.5,  24.5,  30.5,
    38.5, 48.5, 60.5, 75.5, 95.5, 120.5, 150.5, 190.5, 240.5, 300.5, 380.5, 480.5, 600.5, 900.5, 1500};
constexpr double kHalfTick = 0.5;
// A time that is less likely than this, beside the likeliest, is never drawn. The model cannot rule a long
// think out, and over a game such doubts would cost minutes.
constexpr float kLeastOdds = 0.045F;

// Beside the loss of the move, which the model is chiefly for.
constexpr float kTimeWeight = 0.2F, kDecisionWeight = 0.5F;

// An untrained network should play on.
void add_prior(std::span<float> logits) { logits[Conduct::kTimeBins] += 6; }

// The weighted cross-entropy of seeing any one of `count` outcomes. Replaces the logits with its gradient.
float loss_of_any(std::span<float> logits, std::size_t first, std::size_t count, float weight) {
  std::array<float, Conduct::kLogits> seen{};
  std::ranges::copy(logits.subspan(first, count), seen.begin());
  const float loss = nn::softmax(logits) - nn::softmax(std::span(seen).first(count));
  for (std::size_t i = 0; i < count; ++i) logits[first + i] -= seen[i];
  for (float& d_logit : logits) d_logit *= weight;
  return weight * loss;
}

}  // namespace

Conduct::Conduct(std::span<const float> logits) {
  std::ranges::copy(logits, logits_.begin());
  add_prior(logits_);
}

double Conduct::expected_seconds(double at_most) const {
  std::array shares = logits_;
  nn::softmax(std::span(shares).first(kTimeBins));
  double seconds = 0;
  for (std::size_t bin = 0; bin < kTimeBins; ++bin)
    seconds += shares[bin] * std::min((kTimeEdges[bin] + kTimeEdges[bin + 1]) / 2, at_most);
  return seconds;
}

double Conduct::draw_seconds(Random& random) const {
  std::array likely = logits_;
  const auto bins = std::span(likely).first(kTimeBins);
  const float least = std::ranges::max(bins) + std::log(kLeastOdds);
  std::ranges::replace_if(bins, [least](float logit) { return logit < least; }, -HUGE_VALF);
  const std::size_t bin = nn::draw(bins, 1, random);
  return std::lerp(kTimeEdges[bin], kTimeEdges[bin + 1], random.uniform());
}

Decision Conduct::draw_decision(Random& random) const {
  return static_cast<Decision>(nn::draw(std::span(logits_).subspan(kTimeBins), 1, random));
}

float Conduct::loss(std::span<float> logits, const Observed& observed) {
  add_prior(logits);
  const auto inner_edges = std::span(kTimeEdges).subspan(1, kTimeBins - 1);
  const double seconds = observed.seconds.value_or(0) + (observed.flag_fell ? kHalfTick : 0);
  const std::size_t bin = std::ranges::upper_bound(inner_edges, seconds) - inner_edges.begin();
  return loss_of_any(logits.first(kTimeBins), bin, observed.flag_fell ? kTimeBins - bin : 1,
                     observed.seconds ? kTimeWeight : 0) +
         loss_of_any(logits.subspan(kTimeBins), static_cast<std::size_t>(observed.decision), 1,
                     kDecisionWeight);
}

}  // namespace plypipe::engine
