#include "stats/regression.hpp"

namespace plypipe {

void Regression::add(std::span<const double> inputs, double target) {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    for (std::size_t j = 0; j < rows_.size(); ++j) rows_[i][j] += inputs[i] * inputs[j];
    rows_[i].back() += inputs[i] * target;
  }
  ++samples_;
}

// The ridge makes the matrix positive definite, so elimination needs no pivoting.
std::vector<double> Regression::solve(double ridge) const {
  auto rows = rows_;
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i][i] += rows[i][i] > 0 ? ridge * rows[i][i] / samples_ : 1;
  for (std::size_t pivot = 0; pivot < rows.size(); ++pivot)
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i == pivot) continue;
      const double factor = rows[i][pivot] / rows[pivot][pivot];
      for (std::size_t j = pivot; j <= rows.size(); ++j) rows[i][j] -= factor * rows[pivot][j];
    }
  std::vector<double> weights(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) weights[i] = rows[i].back() / rows[i][i];
  return weights;
}

}  // namespace plypipe
