#pragma once

#include <span>
#include <vector>

#include "gpt/network.hpp"
#include "nn/decoding.hpp"

namespace plypipe::gpt {

// The keys and values of the last sequence that was decoded with them. One that begins the same way costs
// only its new tokens.
struct KeyValues {
  std::vector<tokens::TokenId> tokens;
  std::vector<nn::Scratch> layers;  // [tokens, 2 * width]
};

// Predicts the next token of many sequences at once, on any number of threads. The logits of one depend
// neither on the others nor on what its cache held. The network must outlive it, unchanged.
class Decoder {
 public:
  struct Sequence {
    std::vector<tokens::TokenId> tokens;  // Not empty.
    KeyValues* cache;                     // Several sequences may share one.
  };

  explicit Decoder(const Network& network);

  // out: [sequences, vocabulary]
  void next_logits(std::span<const Sequence> sequences, nn::Matrix out) const;

 private:
  struct Row;
  struct Memory;

  nn::Matrix run(std::span<const Row> rows, Memory& memory) const;

  const Network& network_;
  nn::PackedArithmetic math_;
  nn::PackedMatrix output_;
};

// How many of a sequence's first tokens are left out to make it fit the context. Positions are absolute, so
// moving the window empties the cache; it therefore moves half a context at a time. It moves by an even
// number, so that White's moves keep the places that they have in training.
std::size_t window_start(std::size_t length, std::size_t context);

}  // namespace plypipe::gpt
