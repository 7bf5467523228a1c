#pragma once

#include <optional>
#include <span>
#include <vector>

#include "io/model_file.hpp"
#include "nn/transformer.hpp"

namespace plypipe::puzzles {

inline constexpr ModelKind kRaterKind{"puzzles", 1, "puzzlefit"};

// Tells how hard puzzles are. Each step is read by itself, and the head sees the first step, the sum of all
// and their maximum.
class Network {
 public:
  static constexpr std::size_t kWidest = 1024;
  static constexpr double kMeanRating = 1500,
                          kRatingUnit = 500;  // An output is in such units above the mean.

  // One thread's memory.
  struct Memory {
    std::vector<float> features;        // The rows of all steps.
    std::vector<std::size_t> first{0};  // The first row of each puzzle, and then the end.

    nn::Scratch steps, pooled, head, out, d_head, d_pooled, d_steps, d_features;
    nn::FeedForward::Activations step_layer, head_layer;
    nn::Matrix steps_out, head_out;
    nn::BackwardScratch scratch;

    void clear();
    void add(std::string_view rows);  // Of one puzzle, as the bytes of floats.
  };

  explicit Network(std::size_t width);  // Its weights start as zeros.

  std::size_t width() const { return width_; }
  nn::Parameters& parameters() { return parameters_; }
  const nn::Parameters& parameters() const { return parameters_; }

  // A column with an output for each puzzle.
  nn::Matrix forward(Memory& memory, nn::Dropout dropout = {}) const;
  // Follows that, once the caller has replaced the outputs with the gradient of the loss.
  void backward(Memory& memory, std::span<float> gradient) const;

 private:
  std::size_t width_;
  nn::Parameters parameters_;
  nn::Linear step_in_;
  nn::FeedForward step_layer_;
  nn::Linear head_in_;
  nn::FeedForward head_layer_;
  nn::Linear head_out_;
};

// What a file of puzzlefit holds.
struct Rater {
  Network network;
  std::optional<int> rmse;  // On held-out puzzles.

  int rating(std::span<const float> features, Network::Memory& memory) const;
};

Rater load_rater(const std::string& name_or_path);  // Throws Error.
SafetensorsWriter rater_file(const Rater& rater, Metadata metadata);

}  // namespace plypipe::puzzles
