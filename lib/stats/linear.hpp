#pragma once

#include <array>
#include <span>
#include <vector>

namespace plypipe::inline stats {

// Ridge regression on a few inputs, in constant memory. For an intercept, make one input 1.
class Regression {
 public:
  explicit Regression(std::size_t inputs) : products_(inputs * inputs), with_target_(inputs) {}

  void add(std::span<const double> inputs, double target);
  // The weights. `ridge`, above 0, shrinks each as if so many typical samples had shown it to have no effect.
  std::vector<double> solve(double ridge) const;

 private:
  std::vector<double> products_, with_target_;  // The two sides of the normal equations.
  double samples_ = 0;
};

// The plane along which a set of points spreads most: that of its first two principal components.
class Plane {
 public:
  explicit Plane(std::size_t dimensions) : mean_(dimensions), products_(dimensions * dimensions) {}

  void add(std::span<const float> point);
  void fit();  // After the last point, and before the first projection.
  std::array<double, 2> project(std::span<const float> point) const;

 private:
  double points_ = 0;
  std::vector<double> mean_;  // The sum, until fitted.
  std::vector<double> products_;
  std::array<std::vector<double>, 2> axes_;  // Empty where the points do not spread.
};

}  // namespace plypipe::inline stats
