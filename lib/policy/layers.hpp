#pragma once

#include "nn/layer_norm.hpp"
#include "nn/linear.hpp"
#include "nn/set_attention.hpp"

// Residual layers. Each adds its result to a stream in place, and its backward pass turns the gradient of the
// stream after it into that of the stream before.

namespace plypipe::policy {

inline constexpr float kNormEpsilon = 1e-5F;

// Room for gradients that last for one layer's backward pass.
struct Spare {
  Scratch narrow, wide;
};

// Room for the states of any rounded layer, which last for its one pass.
struct Passing {
  Scratch narrow, wide;
  SetAttention attention;
  RoundedLinear::Memory rounding;
};

// Works on each row by itself.
class FeedForward {
 public:
  struct Memory {
    Scratch in, normed, hidden, slopes;
  };

  // The trained layer, for prediction.
  class Rounded {
   public:
    Rounded(const FeedForward& layer, std::span<const float> weights);
    void forward(Matrix stream, Passing& passing) const;

   private:
    std::span<const float> weights_;
    LayerNorm norm_;
    RoundedLinear up_, down_;
  };

  FeedForward(Parameters& parameters, const std::string& name, std::size_t width, std::size_t hidden);

  void forward(std::span<const float> weights, Matrix stream, Memory& memory) const;
  void backward(std::span<const float> weights, Memory& memory, Spare& spare, Matrix d_stream,
                std::span<float> gradient) const;

 private:
  LayerNorm norm_;
  Linear up_, down_;
};

// Lets the rows of each set, which are the moves of one position, see each other.
class Comparison {
 public:
  struct Memory {
    Scratch in, normed, qkv, attended;
    SetAttention attention;
  };

  class Rounded {
   public:
    Rounded(const Comparison& layer, std::span<const float> weights);
    void forward(std::span<const std::size_t> sizes, Matrix stream, Passing& passing) const;

   private:
    std::span<const float> weights_;
    LayerNorm norm_;
    RoundedLinear to_qkv_, from_attention_;
  };

  Comparison(Parameters& parameters, const std::string& name, std::size_t width);

  void forward(std::span<const float> weights, std::span<const std::size_t> sizes, Matrix stream,
               Memory& memory) const;
  void backward(std::span<const float> weights, std::span<const std::size_t> sizes, Memory& memory,
                Spare& spare, Matrix d_stream, std::span<float> gradient) const;

 private:
  LayerNorm norm_;
  Linear to_qkv_, from_attention_;
};

// The deviation at which a layer's first weights keep the size of its input.
float even_deviation(std::size_t inputs);

}  // namespace plypipe::policy
