#pragma once

#include <string>
#include <vector>

#include "puzzles/network.hpp"
#include "train/learner.hpp"

namespace plypipe::puzzles {

std::string example_of(int rating, std::span<const float> features);  // A record for the learner.

// Lowers the squared error of ratings, in the network's units.
class RatingLearner : public train::Learner {
 public:
  RatingLearner(Network& network, float dropout, unsigned threads)
      : network_(network), dropout_(dropout), memories_(threads) {}

  nn::Parameters& parameters() override { return network_.parameters(); }
  train::LossSums run(train::RecordBatch records, train::Pass pass) override;
  std::string sample_name() const override { return "puzzles"; }
  std::vector<std::string> metric_names() const override { return {"mae"}; }
  Metadata settings() const override;

 private:
  Network& network_;
  float dropout_;
  std::vector<Network::Memory> memories_;
};

}  // namespace plypipe::puzzles
