#include "gpt/block.hpp"

#include <cmath>

namespace plypipe {
namespace {

enum DropoutPlace : std::uint64_t { InAttention, AfterAttention, AfterFeedForward };

// Each layer adds to the stream twice, and GPT-2 scales those weights so that the sum starts no larger.
float residual_deviation(const GptConfig& config) {
  return kGptDeviation / std::sqrt(2 * static_cast<float>(config.layers));
}

ConstMatrix through_dropout(ConstMatrix gradient, Dropout dropout, Scratch& scratch) {
  if (dropout.rate == 0) return gradient;
  copy(gradient, scratch.shaped_like(gradient));
  dropout.apply(scratch.view());
  return scratch.view();
}

}  // namespace

Block::Block(Parameters& parameters, const std::string& name, const GptConfig& config)
    : attention_norm_(parameters, name + ".ln_1", config.width, config.epsilon),
      to_qkv_(parameters, name + ".attn.c_attn", config.width, 3 * config.width, kGptDeviation),
      from_attention_(parameters, name + ".attn.c_proj", config.width, config.width,
                      residual_deviation(config)),
      feed_forward_norm_(parameters, name + ".ln_2", config.width, config.epsilon),
      to_hidden_(parameters, name + ".mlp.c_fc", config.width, config.inner_width(), kGptDeviation),
      from_hidden_(parameters, name + ".mlp.c_proj", config.inner_width(), config.width,
                   residual_deviation(config)) {}

Matrix Block::forward(std::span<const float> weights, ConstMatrix in, Packing packing, Dropout dropout,
                      Memory& memory) const {
  memory.in = in;
  memory.packing = packing;
  memory.dropout = dropout;

  const Matrix qkv = memory.qkv.shaped(packing.past + in.rows, to_qkv_.outputs());
  const Matrix middle = memory.middle.shaped_like(in);
  attention_norm_.forward(weights, in, memory.normed_in.shaped_like(in));
  to_qkv_.forward(weights, memory.normed_in.view(), qkv.some_rows(packing.past, in.rows));
  memory.attention.forward(qkv, packing, dropout.part(InAttention), memory.attended.shaped_like(in));
  from_attention_.forward(weights, memory.attended.view(), middle);
  dropout.part(AfterAttention).apply(middle);
  add_to(in, middle);

  const Matrix hidden = memory.hidden.shaped(in.rows, to_hidden_.outputs());
  const Matrix out = memory.out.shaped_like(in);
  feed_forward_norm_.forward(weights, middle, memory.normed_middle.shaped_like(in));
  to_hidden_.forward(weights, memory.normed_middle.view(), hidden);
  gelu(hidden, memory.slopes.shaped_like(hidden));
  from_hidden_.forward(weights, hidden, out);
  dropout.part(AfterFeedForward).apply(out);
  add_to(middle, out);
  return out;
}

void Block::backward(std::span<const float> weights, Memory& memory, Spare& spare, Matrix d_stream,
                     std::span<float> gradient) const {
  const Dropout dropout = memory.dropout;
  const Matrix d_narrow = spare.narrow.shaped_like(d_stream);

  const Matrix d_hidden = spare.wide.shaped_like(memory.hidden.view());
  ConstMatrix d_branch = through_dropout(d_stream, dropout.part(AfterFeedForward), spare.dropped);
  from_hidden_.backward(weights, memory.hidden.view(), d_branch, d_hidden, gradient);
  gelu_backward(memory.slopes.view(), d_hidden);
  to_hidden_.backward(weights, memory.normed_middle.view(), d_hidden, d_narrow, gradient);
  feed_forward_norm_.backward(weights, memory.middle.view(), d_narrow, d_stream, gradient);

  const Matrix d_qkv = spare.wide.shaped_like(memory.qkv.view());
  d_branch = through_dropout(d_stream, dropout.part(AfterAttention), spare.dropped);
  from_attention_.backward(weights, memory.attended.view(), d_branch, d_narrow, gradient);
  memory.attention.backward(memory.qkv.view(), memory.packing, dropout.part(InAttention), d_narrow, d_qkv);
  to_qkv_.backward(weights, memory.normed_in.view(), d_qkv, d_narrow, gradient);
  attention_norm_.backward(weights, memory.in, d_narrow, d_stream, gradient);
}

}  // namespace plypipe
