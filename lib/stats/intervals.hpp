#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>

// 95% intervals for observations that come in clusters, such as the moves of a game. Clusters are taken
// to be independent; what lies within one is not.

namespace plypipe::inline stats {

inline constexpr double kZ95 = 1.959963984540054;  // The 97.5% point of the normal distribution.

// Student's distribution: its 97.5% point, and the share of it below `t`.
double student_quantile(double freedom);
double student_share_below(double t, double freedom);

// What cannot be told is NaN: the ends of an interval need two clusters, and more where they agree.
struct Estimate {
  static constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

  double value = kUnknown, low = kUnknown, high = kUnknown;
};

// The observations of a cluster must come one after another, with the same number.
enum class Cluster : std::uint64_t {};

// A running mean in constant memory.
class ClusteredMean {
 public:
  void add(Cluster cluster, double value);

  std::uint64_t count() const { return count_; }

  Estimate mean() const;       // Student's interval, on the spread between clusters.
  Estimate share() const;      // For values from 0 to 1. Wilson's interval, which never shrinks to a point.
  Estimate root_mean() const;  // For squares.

 private:
  // Over clusters, of their sums `s` and sizes `n`.
  struct Moments {
    double clusters = 0, s = 0, ss = 0, sn = 0, nn = 0;

    void add(double sum, double size);
  };

  Moments moments() const;
  double variance_of_mean() const;

  Moments closed_;
  Cluster open_{};
  double open_sum_ = 0, open_size_ = 0;
  std::uint64_t count_ = 0;
  bool all_trials_ = true;  // Every value is 0 or 1.
};

// Pearson's correlation, in constant memory.
class ClusteredCorrelation {
 public:
  void add(Cluster cluster, double x, double y);

  std::uint64_t count() const { return count_; }
  std::uint64_t clusters() const { return clusters_; }
  Estimate correlation() const;  // The interval is by the delta method, on Fisher's scale.

 private:
  static constexpr std::size_t kSums = 6;
  using Sums = std::array<double, kSums>;  // Of 1, x, y, x * x, y * y and x * y.

  Sums all_{}, open_sums_{};
  std::array<Sums, kSums> closed_products_{};  // Over clusters, of every two of their sums.
  Cluster open_{};
  std::uint64_t count_ = 0, clusters_ = 0;
};

struct Observation {
  Cluster cluster;
  double value;
};

// Visits the same observations in the same order each time, so that they need not fit in memory.
using ObservationPass = std::function<void(const std::function<void(Observation)>&)>;

// With Woodruff's interval: that of the share of values below the median, mapped back to values.
Estimate clustered_median(const ObservationPass& pass);

}  // namespace plypipe::inline stats
