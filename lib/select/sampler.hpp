#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <unordered_set>
#include <utility>
#include <vector>

#include "select/partition.hpp"

namespace plypipe::select {

// Decides the sample, game by game in input order. Games that an equal step has sampled before would all pass
// again, so the first games wait until one of them fails. If none does, another round of draws is used.
template <class Value>
class Sampler {
 public:
  using Take = std::function<void(const Value&, bool in_sample)>;

  Sampler(const Partition& partition, Take take) : partition_(partition), take_(std::move(take)) {}

  // A game that fails this need not be added, nor even parsed. It lets enough others through to show that
  // the input has games outside the sample. Safe on any thread.
  bool needs(std::uint64_t identity) const {
    return partition_.sample_draw(identity) < 2 * partition_.sample;
  }

  void add(std::uint64_t identity, const Value& value) {
    if (settled_) return decide(identity, value);
    held_.emplace_back(identity, value);
    identities_.insert(identity);
    bool all_pass = passes(identity, round_);
    while (all_pass && std::pow(std::max(partition_.sample, 0.5), identities_.size()) < kByChance) {
      ++round_;
      all_pass = std::ranges::all_of(identities_, [this](std::uint64_t one) { return passes(one, round_); });
    }
    if (!all_pass || held_.size() == kMostHeld) settle();
  }

  void settle() {  // At the end of the input too.
    settled_ = true;
    for (const auto& [identity, value] : std::exchange(held_, {})) decide(identity, value);
  }

 private:
  static constexpr double kByChance = 1e-12;
  static constexpr std::size_t kMostHeld = 10'000;

  bool passes(std::uint64_t identity, std::uint64_t round) const {
    return partition_.sample_draw(identity, round) < partition_.sample;
  }

  // A game that fails an earlier round shows that the games which were sampled before have ended.
  void decide(std::uint64_t identity, const Value& value) {
    std::uint64_t round = 0;
    while (round < round_ && passes(identity, round)) ++round;
    round_ = round;
    take_(value, passes(identity, round));
  }

  const Partition& partition_;
  Take take_;
  bool settled_ = partition_.sample == 1;
  std::uint64_t round_ = 0;
  std::vector<std::pair<std::uint64_t, Value>> held_;
  std::unordered_set<std::uint64_t> identities_;
};

}  // namespace plypipe::select
