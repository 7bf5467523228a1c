#pragma once

#include <string>

#include "nn/attention.hpp"
#include "nn/bags.hpp"
#include "nn/layer_norm.hpp"
#include "nn/linear.hpp"

namespace plypipe::nn {

// The pre-norm transformer block. A forward pass is a template over its arithmetic, which is FloatArithmetic,
// PackedArithmetic or QuantisedArithmetic. A backward pass follows one in floats, and turns the gradient of
// its output into that of its input, in place.

// Exact, and keeps what a backward pass needs.
struct FloatArithmetic {
  static constexpr bool kKeepsActivations = true;

  std::span<const float> weights;

  void linear(const Linear& layer, ConstMatrix in, Matrix out) const { layer.forward(weights, in, out); }
  // stream + dropout(layer(in)), in `out`.
  Matrix add_linear(const Linear& layer, ConstMatrix in, Matrix stream, Dropout dropout, Scratch& out) const;
  static void gelu(Matrix values, Scratch& slopes) { nn::gelu(values, slopes.shaped_like(values)); }
  // For each row of `out`: the row of `in`, which may be `out`, plus the sum of a bag, from `first` on.
  void add_sums(const Embedding& table, const EmbeddingBags& bags, std::size_t first, ConstMatrix in,
                Matrix out) const;
};

// For gradients within a backward pass; all layers can share one.
struct BackwardScratch {
  Scratch dropped, narrow, wide;
};

struct LinearSpec {
  std::string name;
  std::size_t inputs, outputs;
  float deviation;
};

struct ResidualSpec {
  std::string norm;
  float epsilon;
  LinearSpec up, down;
};

// stream + down(f(up(norm(stream)))), for an f that its owner applies between `expand` and `contract`.
class Residual {
 public:
  struct Activations {
    Matrix in;
    ConstMatrix inner;
    Dropout dropout;
    Scratch normed, wide, out;
  };

  Residual(Parameters& parameters, const ResidualSpec& spec);

  // The stream must last until the backward pass.
  template <class Arithmetic>
  Matrix expand(Arithmetic& math, Matrix stream, Activations& kept) const {
    kept.in = stream;
    const Matrix wide = kept.wide.shaped(stream.rows, up_.outputs());
    norm_.forward(math.weights, stream, kept.normed.shaped_like(stream));
    math.linear(up_, kept.normed.view(), wide);
    return wide;
  }
  void expand_backward(std::span<const float> weights, Activations& kept, ConstMatrix d_wide,
                       BackwardScratch& scratch, Matrix d_stream, std::span<float> gradient) const;

  template <class Arithmetic>
  Matrix contract(Arithmetic& math, ConstMatrix inner, Dropout dropout, Activations& kept) const {
    kept.inner = inner;
    kept.dropout = dropout;
    return math.add_linear(down_, inner, kept.in, dropout, kept.out);
  }
  void contract_backward(std::span<const float> weights, const Activations& kept, ConstMatrix d_stream,
                         BackwardScratch& scratch, Matrix d_inner, std::span<float> gradient) const;

 private:
  LayerNorm norm_;
  Linear up_, down_;
};

// Works on each row by itself.
class FeedForward {
 public:
  struct Activations {
    Residual::Activations residual;
    Scratch slopes;
  };

  FeedForward(Parameters& parameters, const ResidualSpec& spec) : residual_(parameters, spec) {}

  template <class Arithmetic>
  Matrix forward(Arithmetic& math, Matrix stream, Dropout dropout, Activations& kept) const {
    const Matrix hidden = residual_.expand(math, stream, kept.residual);
    math.gelu(hidden, kept.slopes);
    return residual_.contract(math, hidden, dropout, kept.residual);
  }
  void backward(std::span<const float> weights, Activations& kept, BackwardScratch& scratch, Matrix d_stream,
                std::span<float> gradient) const;

 private:
  Residual residual_;
};

// Self-attention by a Kernel, which is Attention or SetAttention, and then a feed-forward layer.
template <class Kernel>
class Block {
 public:
  struct Activations {
    Kernel kernel;
    Packing packing;
    Dropout dropout;
    Residual::Activations attention;  // Its `wide` is the queries, keys and values.
    Scratch attended;
    FeedForward::Activations feed_forward;
  };

  Block(Parameters& parameters, const ResidualSpec& attention, const ResidualSpec& feed_forward)
      : attention_(parameters, attention), feed_forward_(parameters, feed_forward) {}

  // The lengths of `packing` must last until the backward pass.
  template <class Arithmetic>
  Matrix forward(Arithmetic& math, Matrix stream, Packing packing, Dropout dropout, Activations& kept) const {
    kept.packing = packing;
    kept.dropout = dropout.part(InAttention);
    const auto attend = [&](ConstMatrix qkv, Matrix out) {
      kept.kernel.forward(qkv, packing, kept.dropout, out);
    };
    return forward_with(math, stream, attend, dropout, kept);
  }

  // The same with attend(qkv, out) in place of the kernel.
  template <class Arithmetic, class Attend>
  Matrix forward_with(Arithmetic& math, Matrix stream, const Attend& attend, Dropout dropout,
                      Activations& kept) const {
    const Matrix qkv = attention_.expand(math, stream, kept.attention);
    attend(qkv, kept.attended.shaped_like(stream));
    stream = attention_.contract(math, kept.attended.view(), dropout.part(AfterAttention), kept.attention);
    return feed_forward_.forward(math, stream, dropout.part(AfterFeedForward), kept.feed_forward);
  }

  void backward(std::span<const float> weights, Activations& kept, BackwardScratch& scratch, Matrix d_stream,
                std::span<float> gradient) const {
    feed_forward_.backward(weights, kept.feed_forward, scratch, d_stream, gradient);
    const Matrix qkv = kept.attention.wide.view();
    const Matrix d_attended = scratch.narrow.shaped_like(d_stream), d_qkv = scratch.wide.shaped_like(qkv);
    attention_.contract_backward(weights, kept.attention, d_stream, scratch, d_attended, gradient);
    kept.kernel.backward(qkv, kept.packing, kept.dropout, d_attended, d_qkv);
    attention_.expand_backward(weights, kept.attention, d_qkv, scratch, d_stream, gradient);
  }

 private:
  enum DropoutPlace : std::uint64_t { InAttention, AfterAttention, AfterFeedForward };

  Residual attention_;
  FeedForward feed_forward_;
};

}  // namespace plypipe::nn
