#pragma once

#include <memory>
#include <unordered_map>

#include "nn/orthogonal.hpp"
#include "policy/model.hpp"
#include "policy/train/dataset.hpp"
#include "train/gain.hpp"
#include "train/learner.hpp"

namespace plypipe::policy {

// A policy in training. Its records are examples.
class PolicyLearner : public train::Learner {
 public:
  // Moves before `from_ply`, which counts from 1, are not learned. Nor are most of those that their shares
  // approve of: `approved` is the part that is.
  PolicyLearner(Model& model, unsigned threads, int from_ply, Metadata settings, double approved = 1);
  ~PolicyLearner() override;

  nn::Parameters& parameters() override { return model_.network.parameters(); }
  train::LossSums run(train::RecordBatch records, train::Pass pass) override;
  train::Orthogonalise orthogonaliser() const override { return nn::orthogonalise; }
  std::string sample_name() const override { return "moves"; }
  std::vector<std::string> metric_names() const override { return {"accuracy"}; }
  Metadata settings() const override { return settings_; }

  std::vector<train::Guess> evaluate(std::string_view record);  // On thread 0, with all known conditions.

 private:
  struct Turn;
  struct Workspace;

  void featurise(const Example& example, train::Pass& pass, Workspace& workspace) const;
  void add_turn(const Example& example, std::size_t index, const State& state, const MoveShares& shares,
                float weight, train::Pass& pass, Workspace& workspace) const;
  Conditions conditions_for(const Example& example, std::size_t index, Color mover, train::Pass& pass) const;
  void run_batch(const train::Pass& pass, Workspace& workspace) const;

  Model& model_;
  value::QuantisedNetwork value_;
  std::unordered_map<std::uint64_t, std::size_t> players_;  // By name_key.
  int from_ply_;
  double approved_;
  Metadata settings_;
  std::vector<std::unique_ptr<Workspace>> workspaces_;  // One a thread.
};

}  // namespace plypipe::policy
