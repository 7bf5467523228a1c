#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "chess/position.hpp"
#include "value/network.hpp"

namespace plypipe::value {

// Rows of int16 that each start on a cache line.
class IntegerRows {
 public:
  IntegerRows(std::size_t rows, std::size_t width) : width_(width), lines_(rows * width / kLineUnits) {}

  std::size_t width() const { return width_; }
  std::int16_t* operator[](std::size_t row) {
    return reinterpret_cast<std::int16_t*>(lines_.data()) + row * width_;
  }
  const std::int16_t* operator[](std::size_t row) const {
    return reinterpret_cast<const std::int16_t*>(lines_.data()) + row * width_;
  }

 private:
  static constexpr std::size_t kLineUnits = 32;
  struct alignas(64) Line {
    std::array<std::int16_t, kLineUnits> units;
  };

  std::size_t width_;
  std::vector<Line> lines_;
};

// A Network rounded to integers, which is quicker and gives the same result on every machine.
struct QuantisedNetwork {
  explicit QuantisedNetwork(const Network& network);

  Architecture architecture;
  IntegerRows hidden_weights, hidden_bias, output_weights;
  std::vector<std::int64_t> output_bias;
  std::int64_t output_per_logit = 0;
};

// The network's value of each position along a line of play. A position's hidden sums are worked out from
// those of the one before, and only when a value is asked for.
class IncrementalNetwork {
 public:
  IncrementalNetwork(const QuantisedNetwork& network, int plies);

  // The position must stay in place, and follow from that of the ply before by one move or a pass.
  void set(int ply, const Position& position) { line_[ply] = {&position, {false, false}}; }
  int centipawns_for_mover(int ply);

 private:
  struct Step {
    const Position* position;
    std::array<bool, 2> summed;  // By side.
  };

  const std::int16_t* sums(int ply, Color side);

  const QuantisedNetwork& network_;
  std::vector<Step> line_;
  IntegerRows sums_;  // [ply, side]
};

}  // namespace plypipe::value
