#pragma once

#include <Eigen/SparseCore>

#include <vector>

namespace plypipe::inline stats {

using Laplacian = Eigen::SparseMatrix<double>;

// Kyng and Sachdeva's approximate Gaussian elimination, as a preconditioner for Eigen's conjugate gradients.
// With it a graph of any shape takes a few dozen steps. With Eigen's own, players who meet only their
// neighbours take hundreds, and a loose tolerance hides the slow errors that make intervals wide.
class ApproximateElimination {
 public:
  void compute(const Laplacian& matrix);
  Eigen::VectorXd solve(Eigen::VectorXd values) const;
  static Eigen::ComputationInfo info() { return Eigen::Success; }

 private:
  struct Edge {
    Eigen::Index to;
    double weight;
  };
  struct Step {
    Eigen::Index node;
    double weight;           // Of all its edges.
    std::size_t begin, end;  // In `shares_`.
  };

  std::vector<Step> steps_;
  std::vector<Edge> shares_;  // Of each step's weight.
};

}  // namespace plypipe::inline stats
