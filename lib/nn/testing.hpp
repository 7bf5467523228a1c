#pragma once

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "base/random.hpp"

namespace plypipe::nn {

inline void on_each_instruction_set(const std::function<void()>& test) {
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    const std::int64_t target = left & -left;
    INFO(std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

inline std::vector<std::size_t> places_to_probe(std::span<const float> gradient) {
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

// Compares `gradient` with central differences of `loss`, which must read `values`, at the
// gradient's largest entries and at others spread over it. Returns the size of the difference over that of
// the gradient: about 0.001 when it is right, as floats are coarse, and near 1 when it is wrong.
inline double gradient_error(std::span<float> values, std::span<const float> gradient,
                             const std::function<double()>& loss, float step = 1e-2F) {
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

}  // namespace plypipe::nn
