#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace plypipe::inline stats {

// How often a player got each score, from the lowest: three counts for games (loss, draw, win), or five
// for pairs of games (0, 1/2, 1, 1 1/2 and 2 points). Pairs are independent where their games are not.
using ScoreCounts = std::span<const std::uint64_t>;

// The logistic curve of Elo ratings. A score of 0 or 1 is an infinite difference.
double elo_of_score(double score);
double score_of_elo(double elo);

struct EloEstimate {
  double elo, low, high;  // With the ends of the 95% interval. Any may be infinite.
  double superiority;     // The likelihood that the true difference is above 0.
  // The lead over the spread of one game's result, scaled to about Elo; nothing without any spread.
  std::optional<double> normalized;

  bool shows_gain() const { return low > 0; }
  // Matches that show a gain were lucky more often than not. This is as likely too low as too high among
  // them, and 0 for the others.
  double gain_without_luck() const;
};

// There must be at least one count.
EloEstimate estimate_elo(ScoreCounts counts);

// Normalized Elo for a lead of one standard deviation of what `counts` counts.
double normalized_elo_unit(ScoreCounts counts);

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

}  // namespace plypipe::inline stats
