#pragma once

#include <cstdint>
#include <string_view>

#include "base/random.hpp"
#include "nn/spool.hpp"

namespace plypipe {

// What a trainer learns from and what it holds out, as records whose meaning only the Learner knows.
class TrainingData {
 public:
  explicit TrainingData(double test_share) : test_share_(test_share) {}

  // `game` is any number that all records of one game share, best a hash of its moves. It alone decides
  // the side, so no seed, order or repeated game can leak a held-out game into training.
  void add(std::uint64_t game, std::string_view record) { (holds_out(game) ? test_ : train_).add(record); }
  bool holds_out(std::uint64_t game) const { return unit_interval(scramble(game + kSalt)) < test_share_; }

  // For a trainer that has its own rule of what to hold out.
  Spool& train() { return train_; }
  Spool& test() { return test_; }

  // Of all records so far, for a model's metadata.
  std::uint64_t hash() {
    train_.flush();
    test_.flush();
    return scramble(train_.hash()) ^ test_.hash();
  }

 private:
  // Keeps this split independent of the samples and shards that filters draw from the same hash.
  static constexpr std::uint64_t kSalt = 0x68656c642d6f7574;

  double test_share_;
  Spool train_, test_;
};

}  // namespace plypipe
