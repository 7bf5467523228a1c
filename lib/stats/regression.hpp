#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace plypipe {

// Ridge regression on a few inputs, in constant memory. For an intercept, make one input 1.
class Regression {
 public:
  explicit Regression(std::size_t inputs) : rows_(inputs, std::vector<double>(inputs + 1)) {}

  void add(std::span<const double> inputs, double target);
  // The weights. `ridge`, above 0, shrinks each as if so many typical samples had shown it to have no effect.
  std::vector<double> solve(double ridge) const;

 private:
  std::vector<std::vector<double>> rows_;  // The normal equations, each with its right side last.
  double samples_ = 0;
};

}  // namespace plypipe
