#pragma once

#include <span>

#include "base/random.hpp"
#include "nn/matrix.hpp"

namespace plypipe::nn {

// Turns logits into probabilities, in place. Returns the log of the sum of their exponentials.
float softmax(std::span<float> logits);
void log_softmax(std::span<float> logits);  // Into their logs.

struct CrossEntropy {
  float loss;    // In nats.
  bool is_best;  // No logit was above the target's.
};

// Replaces the logits with the gradient of the loss.
CrossEntropy cross_entropy(std::span<float> logits, std::size_t target);

// Rows of the two functions below have a stride that is a multiple of this, so that they can work in whole
// vectors, however few columns there are. They overwrite the padding.
inline constexpr std::size_t kSoftmaxPadding = 16;

// Attention's softmax, in place. The last row sees every column, and each row before it one fewer; what a row
// does not see becomes 0.
void causal_softmax(Matrix scores);
// Turns the gradient of the probabilities into that of the scores.
void causal_softmax_backward(ConstMatrix probabilities, Matrix gradient);

// Draws an index with probability in proportion to exp(logit / temperature). At 0 it is the first largest.
std::size_t draw(std::span<const float> logits, double temperature, Random& random);

}  // namespace plypipe::nn
