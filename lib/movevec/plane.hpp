#pragma once

#include <array>
#include <span>
#include <vector>

namespace plypipe::movevec {

// The plane along which a set of points spreads most: that of its first two principal components.
class Plane {
 public:
  explicit Plane(std::size_t dimensions);

  void add(std::span<const float> point);
  void fit();  // After the last point, and before the first projection.

  std::array<double, 2> project(std::span<const float> point) const;

 private:
  using Vector = std::vector<double>;

  Vector widest_axis() const;

  std::size_t size_;
  double points_ = 0;
  Vector mean_;    // The sum, until fitted.
  Vector spread_;  // [size, size]: the sum of outer products, and then the covariance.
  std::array<Vector, 2> axes_;
};

}  // namespace plypipe::movevec
