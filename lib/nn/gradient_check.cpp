#include "nn/gradient_check.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace plypipe {
namespace {

std::vector<std::size_t> places_to_probe(std::span<const float> gradient) {
  constexpr std::size_t kEachKind = 16;
  std::vector<std::size_t> places(gradient.size());
  std::iota(places.begin(), places.end(), 0);
  if (places.size() <= 2 * kEachKind) return places;
  std::partial_sort(
      places.begin(), places.begin() + kEachKind, places.end(),
      [&](std::size_t a, std::size_t b) { return std::abs(gradient[a]) > std::abs(gradient[b]); });
  Random(Seed{1}).shuffle(std::span(places).subspan(kEachKind));
  places.resize(2 * kEachKind);
  return places;
}

}  // namespace

double gradient_error(std::span<float> values, std::span<const float> gradient,
                      const std::function<double()>& loss, float step) {
  double difference = 0, size = 0;
  for (const std::size_t i : places_to_probe(gradient)) {
    const float value = values[i];
    values[i] = value + step;
    const double above = loss();
    values[i] = value - step;
    const double below = loss();
    values[i] = value;
    const double measured = (above - below) / (2 * step), claimed = gradient[i];
    difference += (measured - claimed) * (measured - claimed);
    size += std::max(measured * measured, claimed * claimed);
  }
  return size == 0 ? 0 : std::sqrt(difference / size);
}

std::vector<GradientError> gradient_errors(Learner& learner, Batch batch, float step) {
  Parameters& parameters = learner.parameters();
  Floats gradient(parameters.values().size()), unused(gradient.size());
  learner.run(batch, {.gradient = gradient});
  // These passes learn too, as dropout would be off in one that only scores.
  const auto loss = [&] { return learner.run(batch, {.gradient = unused}).loss; };

  std::vector<GradientError> errors;
  for (const Parameter& tensor : parameters.tensors())
    errors.push_back({tensor.name, gradient_error(parameters[tensor.slot],
                                                  tensor.slot.in(std::span(gradient)), loss, step)});
  return errors;
}

}  // namespace plypipe
