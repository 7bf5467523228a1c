#include "nn/transformer.hpp"

#include "nn/elementwise.hpp"

namespace plypipe::nn {

Matrix FloatArithmetic::add_linear(const Linear& layer, ConstMatrix in, Matrix stream, Dropout dropout,
                                   Scratch& out) const {
  layer.forward(weights, in, out.shaped_like(stream));
  dropout.apply(out.view());
  add_to(stream, out.view());
  return out.view();
}

void FloatArithmetic::add_sums(const Embedding& table, const EmbeddingBags& bags, std::size_t first,
                               ConstMatrix in, Matrix out) const {
  if (in.data != out.data) copy(in, out);
  add_bag_sums(table.table(weights), bags, first, out);
}

Residual::Residual(Parameters& parameters, const ResidualSpec& spec)
    : norm_(parameters, spec.norm, spec.up.inputs, spec.epsilon),
      up_(parameters, spec.up.name, spec.up.inputs, spec.up.outputs, spec.up.deviation),
      down_(parameters, spec.down.name, spec.down.inputs, spec.down.outputs, spec.down.deviation) {}

void Residual::expand_backward(std::span<const float> weights, Activations& kept, ConstMatrix d_wide,
                               BackwardScratch& scratch, Matrix d_stream, std::span<float> gradient) const {
  const Matrix d_normed = scratch.narrow.shaped_like(d_stream);
  up_.backward(weights, kept.normed.view(), d_wide, d_normed, gradient);
  norm_.backward(weights, kept.in, d_normed, d_stream, gradient);
}

void Residual::contract_backward(std::span<const float> weights, const Activations& kept,
                                 ConstMatrix d_stream, BackwardScratch& scratch, Matrix d_inner,
                                 std::span<float> gradient) const {
  if (kept.dropout.rate > 0) {
    copy(d_stream, scratch.dropped.shaped_like(d_stream));
    kept.dropout.apply(scratch.dropped.view());
    d_stream = scratch.dropped.view();
  }
  down_.backward(weights, kept.inner, d_stream, d_inner, gradient);
}

void FeedForward::backward(std::span<const float> weights, Activations& kept, BackwardScratch& scratch,
                           Matrix d_stream, std::span<float> gradient) const {
  const Matrix d_hidden = scratch.wide.shaped_like(kept.slopes.view());
  residual_.contract_backward(weights, kept.residual, d_stream, scratch, d_hidden, gradient);
  gelu_backward(kept.slopes.view(), d_hidden);
  residual_.expand_backward(weights, kept.residual, d_hidden, scratch, d_stream, gradient);
}

}  // namespace plypipe::nn
