#include "movevec/plane.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.hpp"

namespace plypipe::movevec {
namespace {

double dot(const std::vector<double>& a, const double* b) {
  return std::inner_product(a.begin(), a.end(), b, 0.0);
}

}  // namespace

Plane::Plane(std::size_t dimensions) : size_(dimensions), mean_(size_), spread_(size_ * size_) {}

void Plane::add(std::span<const float> point) {
  points_ += 1;
  for (std::size_t i = 0; i < size_; ++i) {
    mean_[i] += point[i];
    for (std::size_t j = 0; j < size_; ++j) spread_[i * size_ + j] += double{point[i]} * point[j];
  }
}

void Plane::fit() {
  if (points_ == 0) return;
  for (double& sum : mean_) sum /= points_;
  for (std::size_t i = 0; i < spread_.size(); ++i)
    spread_[i] = spread_[i] / points_ - mean_[i / size_] * mean_[i % size_];

  for (Vector& axis : axes_) {
    axis = widest_axis();
    // Takes the spread along this axis out, so that the next is at right angles to it.
    double variance = 0;
    for (std::size_t i = 0; i < size_; ++i) variance += axis[i] * dot(axis, &spread_[i * size_]);
    for (std::size_t i = 0; i < spread_.size(); ++i)
      spread_[i] -= variance * axis[i / size_] * axis[i % size_];
  }
}

// By power iteration. Zero if the points do not spread at all.
Plane::Vector Plane::widest_axis() const {
  constexpr int kRounds = 1000;
  constexpr double kRoundingNoise = 1e-13;
  Random random(Seed{1});
  Vector axis(size_), next(size_);
  for (double& value : axis) value = random.normal();
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < size_; ++i) next[i] = dot(axis, &spread_[i * size_]);
    const double length = std::sqrt(dot(next, next.data()));
    for (std::size_t i = 0; i < size_; ++i) axis[i] = length > kRoundingNoise ? next[i] / length : 0;
  }
  // Either direction would do; this one does not depend on where the iteration began.
  if (*std::max_element(axis.begin(), axis.end(),
                        [](double a, double b) { return std::abs(a) < std::abs(b); }) < 0)
    for (double& value : axis) value = -value;
  return axis;
}

std::array<double, 2> Plane::project(std::span<const float> point) const {
  std::array<double, 2> place{};
  for (std::size_t axis = 0; axis < 2; ++axis)
    for (std::size_t i = 0; i < size_; ++i) place[axis] += (point[i] - mean_[i]) * axes_[axis][i];
  return place;
}

}  // namespace plypipe::movevec
