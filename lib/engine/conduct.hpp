#pragma once

#include <array>
#include <optional>
#include <span>

#include "base/random.hpp"

namespace plypipe::engine {

enum class Decision : std::uint8_t { PlayOn, Resign, AgreeDraw };

// What a person does at their turn, apart from the move: how long they think, and whether they play on.
class Conduct {
 public:
  static constexpr std::size_t kTimeBins = 29, kLogits = kTimeBins + 3;

  // What someone was seen to do.
  struct Observed {
    std::optional<double> seconds;
    bool flag_fell = false;  // Then the move would have taken longer than that.
    Decision decision = Decision::PlayOn;
  };

  explicit Conduct(std::span<const float> logits);

  double expected_seconds(double at_most) const;  // If no move takes more than `at_most`.
  double draw_seconds(Random& random) const;
  Decision draw_decision(Random& random) const;

  // Replaces the logits with the gradient of their loss, and returns that loss.
  static float loss(std::span<float> logits, const Observed& observed);

 private:
  std::array<float, kLogits> logits_{};
};

}  // namespace plypipe::engine
