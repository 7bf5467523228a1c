#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "chess/position.hpp"
#include "io/model_file.hpp"

namespace plypipe::value {

// One input for each piece on each square, seen by one side.
inline constexpr std::size_t kFeatureCount = 768;

// What a version of the file format fixes about the network.
struct Architecture {
  int version;
  unsigned king_buckets;    // Sets of hidden weights. A side's king chooses among them.
  unsigned output_buckets;  // Sets of output weights. The number of pieces chooses.

  constexpr std::size_t features() const { return king_buckets * kFeatureCount; }
  // On the back rank beside the corner, in its middle, on the second rank, and further up.
  constexpr unsigned king_bucket(Square seen) const {
    return king_buckets == 1 ? 0 : seen >= 16 ? 3 : seen >= 8 ? 2 : seen / 2;
  }
  constexpr std::size_t output_bucket(std::size_t pieces) const {
    return (std::clamp<std::size_t>(pieces, 1, 32) - 1) * output_buckets / 32;
  }
};
inline constexpr std::array<Architecture, kValueKind.version> kArchitectures{{{1, 1, 1}, {2, 4, 8}}};

// How one side sees the board: its own pieces come first, its back rank is rank 1, and the board is
// mirrored left to right if that brings its king to the files a to d.
class Perspective {
 public:
  constexpr Perspective(const Architecture& architecture, Color side, Square own_king)
      : side_(side),
        flip_((side == Black ? 56 : 0) | (file_of(own_king) >= 4 ? 7 : 0)),
        first_(architecture.king_bucket(static_cast<Square>(own_king ^ flip_)) * kFeatureCount) {}

  constexpr unsigned feature(Color color, PieceType type, Square square) const {
    return first_ + (color == side_ ? 0U : 384U) + 64U * type + (square ^ flip_);
  }
  // When a king's move changes this, every feature of that side changes.
  constexpr bool operator==(const Perspective&) const = default;

 private:
  Color side_;
  unsigned flip_, first_;
};

// A position's value for the side to move, as a logit: the mover's expected score is sigmoid(output).
//
//   sums(side) = hidden_bias + the rows of hidden_weights for the features that the side sees
//   output     = output_bias + output_weights . clamp([sums(mover), sums(other side)], 0, 1)^2
struct Network {
  static constexpr std::size_t kHiddenStep = 32;  // `hidden` is a multiple of this, for SIMD.
  static constexpr std::size_t kMostHidden = 2048;
  // No weight or hidden bias is larger. Scaled by 255, a bias and 64 pieces then sum within an int16;
  // and so does an output weight scaled by 64, times an activation of up to 255.
  static constexpr float kWeightLimit = 1.96F;
  static constexpr float kOutputBiasLimit = 16;
  // Every label is learned as an expected score, so one scale serves them all: 300 centipawns are 73%.
  static constexpr float kCentipawnsPerLogit = 300;

  Architecture architecture;
  std::size_t hidden = 0;             // Units a side.
  std::vector<float> hidden_weights;  // [features, hidden]
  std::vector<float> hidden_bias;     // [hidden]
  std::vector<float> output_weights;  // [output buckets, 2, hidden], the mover's half first.
  std::vector<float> output_bias;     // [output buckets]
  Metadata metadata;                  // How it was trained: "label", the options, a hash of the data.

  explicit Network(std::size_t hidden_units, Architecture chosen = kArchitectures.front());  // All zero.

  std::span<const float> row(unsigned feature) const {
    return std::span(hidden_weights).subspan(feature * hidden, hidden);
  }
};

// The same values from a network of a later version, whose buckets are all alike.
Network with_architecture(const Network& network, const Architecture& architecture);

// The plain forward pass, to which the trainer's and the engine's fast ones answer.
float logit_for_mover(const Network& network, const Position& position);

// A float32 safetensors file. Loading checks the kind, the version, the shapes and the limits above,
// and throws Error.
Network load_value_network(const std::string& path);
Network read_value_network(const Safetensors& file);
void save_value_network(const Network& network, const std::string& path);

// The same for a network that lies within another model's file, with a prefix before each tensor's name.
Network read_value_tensors(const Safetensors& file, const std::string& prefix, int version);
void add_value_tensors(const Network& network, const std::string& prefix, SafetensorsWriter& file);

}  // namespace plypipe::value
