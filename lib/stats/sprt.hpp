#pragma once

#include "stats/elo.hpp"

namespace plypipe {

// The sequential probability ratio test of "the difference is elo1" against "it is elo0". It is the
// generalised test: each hypothesis stands for the likeliest distribution of results that obeys it.
struct Sprt {
  enum class Scale { Logistic, Normalized };
  enum class Decision { Accepted, Rejected, Undecided };

  double elo0 = 0, elo1 = 5;
  double alpha = 0.05, beta = 0.05;  // The chances of wrongly accepting and of wrongly rejecting.
  Scale scale = Scale::Logistic;

  double log_likelihood_ratio(ScoreCounts counts) const;
  double lower_bound() const;
  double upper_bound() const;
  Decision decide(ScoreCounts counts) const;
};

}  // namespace plypipe
