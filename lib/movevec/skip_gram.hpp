#pragma once

#include <cstdint>

#include "base/log.hpp"
#include "base/random.hpp"
#include "movevec/corpus.hpp"
#include "movevec/vectors.hpp"

namespace plypipe::movevec {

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
