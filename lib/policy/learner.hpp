#pragma once

#include <memory>
#include <unordered_map>

#include "nn/learner.hpp"
#include "policy/lesson.hpp"
#include "policy/model.hpp"

namespace plypipe::policy {

// A policy in training. Its records are lessons.
class PolicyLearner : public Learner {
 public:
  // Moves before `from_ply`, which counts from 1, are not learned.
  PolicyLearner(Model& model, unsigned threads, int from_ply, Metadata settings);
  ~PolicyLearner() override;

  Parameters& parameters() override { return model_.network.parameters(); }
  plypipe::Score run(Batch records, Pass pass) override;
  std::string sample_name() const override { return "moves"; }
  std::vector<std::string> metric_names() const override { return {"accuracy"}; }
  Metadata settings() const override { return settings_; }

  struct Answer {
    int ply;
    bool right;  // Whether the likeliest move was the one played.
  };
  std::vector<Answer> examine(std::string_view record);  // On thread 0, with all that is known as conditions.

 private:
  struct Desk;

  void study(const Lesson& lesson, Pass& pass, Desk& desk) const;
  Conditions conditions_for(const Lesson::Side& side, Pass& pass) const;
  void mark(const Pass& pass, Desk& desk) const;

  Model& model_;
  IntegerNetwork value_;
  std::unordered_map<std::uint64_t, std::size_t> players_;  // By name_key.
  int from_ply_;
  Metadata settings_;
  std::vector<std::unique_ptr<Desk>> desks_;  // One a thread.
};

}  // namespace plypipe::policy
