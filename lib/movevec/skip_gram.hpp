#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/log.hpp"
#include "base/random.hpp"
#include "movevec/vectors.hpp"

namespace plypipe::movevec {

// Draws an index in proportion to its weight, in constant time, by Walker's alias method.
class AliasSampler {
 public:
  explicit AliasSampler(std::span<const double> weights);  // At least one must be above 0.

  // The high half of the bits picks a slot, and the low half one of its two indices.
  std::uint32_t draw(std::uint64_t random_bits) const {
    const auto own = static_cast<std::uint32_t>((random_bits >> 32) * slots_.size() >> 32);
    const Slot slot = slots_[own];
    // No branch: it would be mispredicted half the time.
    return slot.alias ^
           ((own ^ slot.alias) & -std::uint32_t{static_cast<std::uint32_t>(random_bits) < slot.own_share});
  }

 private:
  struct Slot {
    std::uint32_t own_share, alias;  // The share is out of 2^32.
  };

  std::vector<Slot> slots_;
};

// The defaults, and what each option means, are those of gensim's Word2Vec.
struct SkipGramOptions {
  std::size_t dimensions = 100;
  std::size_t window = 5;
  std::size_t negative = 5;  // Below kMostTargets.
  int epochs = 5;
  std::uint64_t min_count = 5;
  double subsample = 1e-3;
  double learning_rate = 0.025;
  Seed seed{1};
  unsigned threads = 1;
};

// Trains word2vec by skip-gram with negative sampling. The commonest words come first.
// Throws Error if no word is common enough, or if the training diverges.
Vectors train_skip_gram(Corpus& corpus, const SkipGramOptions& options, const Log& log);

}  // namespace plypipe::movevec
