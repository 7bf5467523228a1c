#include "stats/linear.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace plypipe::inline stats {
namespace {

template <class T>
void add_outer_product(std::span<const T> values, std::vector<double>& products) {
  for (std::size_t i = 0; i < values.size(); ++i)
    for (std::size_t j = 0; j < values.size(); ++j)
      products[i * values.size() + j] += double{values[i]} * values[j];
}

}  // namespace

void Regression::add(std::span<const double> inputs, double target) {
  add_outer_product(inputs, products_);
  for (std::size_t i = 0; i < inputs.size(); ++i) with_target_[i] += inputs[i] * target;
  ++samples_;
}

std::vector<double> Regression::solve(double ridge) const {
  const auto size = std::ssize(with_target_);
  Eigen::MatrixXd products = Eigen::MatrixXd::Map(products_.data(), size, size);
  for (double& square : products.diagonal()) square += square > 0 ? ridge * square / samples_ : 1;
  const Eigen::VectorXd weights = products.ldlt().solve(Eigen::VectorXd::Map(with_target_.data(), size));
  return {weights.begin(), weights.end()};
}

void Plane::add(std::span<const float> point) {
  add_outer_product(point, products_);
  for (std::size_t i = 0; i < point.size(); ++i) mean_[i] += point[i];
  ++points_;
}

void Plane::fit() {
  constexpr double kRoundingNoise = 1e-13;
  if (points_ == 0) return;
  const auto size = std::ssize(mean_);
  auto mean = Eigen::VectorXd::Map(mean_.data(), size);
  mean /= points_;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> covariance(Eigen::MatrixXd(
      Eigen::MatrixXd::Map(products_.data(), size, size) / points_ - mean * mean.transpose()));
  for (int i = 0; i < 2 && i < size && covariance.eigenvalues()[size - 1 - i] > kRoundingNoise; ++i) {
    Eigen::VectorXd axis = covariance.eigenvectors().col(size - 1 - i);
    if (-axis.minCoeff() > axis.maxCoeff()) axis = -axis;  // Either direction would do, so fix one.
    axes_[i].assign(axis.begin(), axis.end());
  }
}

std::array<double, 2> Plane::project(std::span<const float> point) const {
  std::array<double, 2> place{};
  for (std::size_t axis = 0; axis < 2; ++axis)
    for (std::size_t i = 0; i < axes_[axis].size(); ++i)
      place[axis] += (point[i] - mean_[i]) * axes_[axis][i];
  return place;
}

}  // namespace plypipe::inline stats
