#include "policy/layers.hpp"

#include <cmath>

#include "nn/elementwise.hpp"

namespace plypipe::policy {
namespace {

constexpr float kResidualShare = 0.3F;  // A layer starts by changing the stream little.

}  // namespace

float even_deviation(std::size_t inputs) { return 1 / std::sqrt(static_cast<float>(inputs)); }

FeedForward::FeedForward(Parameters& parameters, const std::string& name, std::size_t width,
                         std::size_t hidden)
    : norm_(parameters, name + ".norm", width, kNormEpsilon),
      up_(parameters, name + ".up", width, hidden, even_deviation(width)),
      down_(parameters, name + ".down", hidden, width, kResidualShare * even_deviation(hidden)) {}

void FeedForward::forward(std::span<const float> weights, Matrix stream, Memory& memory) const {
  const Matrix hidden = memory.hidden.shaped(stream.rows, up_.outputs());
  copy(stream, memory.in.shaped_like(stream));
  norm_.forward(weights, stream, memory.normed.shaped_like(stream));
  up_.forward(weights, memory.normed.view(), hidden);
  gelu(hidden, memory.slopes.shaped_like(hidden));
  down_.forward(weights, hidden, stream);
  add_to(memory.in.view(), stream);
}

void FeedForward::backward(std::span<const float> weights, Memory& memory, Spare& spare, Matrix d_stream,
                           std::span<float> gradient) const {
  const Matrix d_hidden = spare.wide.shaped_like(memory.hidden.view());
  const Matrix d_normed = spare.narrow.shaped_like(d_stream);
  down_.backward(weights, memory.hidden.view(), d_stream, d_hidden, gradient);
  gelu_backward(memory.slopes.view(), d_hidden);
  up_.backward(weights, memory.normed.view(), d_hidden, d_normed, gradient);
  norm_.backward(weights, memory.in.view(), d_normed, d_stream, gradient);
}

FeedForward::Rounded::Rounded(const FeedForward& layer, std::span<const float> weights)
    : weights_(weights),
      norm_(layer.norm_),
      up_(layer.up_.rounded(weights)),
      down_(layer.down_.rounded(weights)) {}

void FeedForward::Rounded::forward(Matrix stream, Passing& passing) const {
  const Matrix normed = passing.narrow.shaped_like(stream),
               hidden = passing.wide.shaped(stream.rows, up_.outputs());
  norm_.forward(weights_, stream, normed);
  up_.forward(normed, hidden, passing.rounding);
  gelu(hidden);
  down_.add_to(hidden, stream, passing.rounding);
}

Comparison::Comparison(Parameters& parameters, const std::string& name, std::size_t width)
    : norm_(parameters, name + ".norm", width, kNormEpsilon),
      to_qkv_(parameters, name + ".qkv", width, 3 * width, even_deviation(width) / 2),
      from_attention_(parameters, name + ".out", width, width, kResidualShare * even_deviation(width)) {}

void Comparison::forward(std::span<const float> weights, std::span<const std::size_t> sizes, Matrix stream,
                         Memory& memory) const {
  const Matrix qkv = memory.qkv.shaped(stream.rows, to_qkv_.outputs());
  copy(stream, memory.in.shaped_like(stream));
  norm_.forward(weights, stream, memory.normed.shaped_like(stream));
  to_qkv_.forward(weights, memory.normed.view(), qkv);
  memory.attention.forward(qkv, sizes, memory.attended.shaped_like(stream));
  from_attention_.forward(weights, memory.attended.view(), stream);
  add_to(memory.in.view(), stream);
}

void Comparison::backward(std::span<const float> weights, std::span<const std::size_t> sizes, Memory& memory,
                          Spare& spare, Matrix d_stream, std::span<float> gradient) const {
  const Matrix d_qkv = spare.wide.shaped_like(memory.qkv.view());
  const Matrix d_narrow = spare.narrow.shaped_like(d_stream);
  from_attention_.backward(weights, memory.attended.view(), d_stream, d_narrow, gradient);
  memory.attention.backward(memory.qkv.view(), sizes, d_narrow, d_qkv);
  to_qkv_.backward(weights, memory.normed.view(), d_qkv, d_narrow, gradient);
  norm_.backward(weights, memory.in.view(), d_narrow, d_stream, gradient);
}

Comparison::Rounded::Rounded(const Comparison& layer, std::span<const float> weights)
    : weights_(weights),
      norm_(layer.norm_),
      to_qkv_(layer.to_qkv_.rounded(weights)),
      from_attention_(layer.from_attention_.rounded(weights)) {}

void Comparison::Rounded::forward(std::span<const std::size_t> sizes, Matrix stream, Passing& passing) const {
  const Matrix narrow = passing.narrow.shaped_like(stream),
               qkv = passing.wide.shaped(stream.rows, to_qkv_.outputs());
  norm_.forward(weights_, stream, narrow);
  to_qkv_.forward(narrow, qkv, passing.rounding);
  passing.attention.forward(qkv, sizes, narrow);
  from_attention_.add_to(narrow, stream, passing.rounding);
}

}  // namespace plypipe::policy
