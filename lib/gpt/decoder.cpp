#include "gpt/decoder.hpp"

#include <algorithm>

namespace plypipe::gpt {

// A token that is not in its cache yet.
struct Decoder::Row {
  tokens::TokenId token;
  std::size_t place;
  KeyValues* cache;
  bool is_last;  // Of its sequence.
};

struct Decoder::Memory {
  nn::Block<nn::Attention>::Activations block;
  nn::Scratch stream, scores;
};

std::size_t window_start(std::size_t length, std::size_t context) {
  if (length <= context) return 0;
  const std::size_t hop = context < 4 ? context : context / 4 * 2;
  return (length - context + hop - 1) / hop * hop;
}

Decoder::Decoder(const Network& network)
    : network_(network),
      math_(network.parameters()),
      output_(nn::transposed(network.output_.table(math_.weights))) {}

void Decoder::next_logits(std::span<const Sequence> sequences, nn::Matrix out) const {
  constexpr std::size_t kRowsInCache = 64;
  const Config& config = network_.config();
  std::vector<Row> rows;
  for (const auto& [whole, cache] : sequences) {
    const auto window = std::span(whole).subspan(window_start(whole.size(), config.context));
    // The last token is always run, since its state is not cached.
    const auto news = std::ranges::mismatch(window.first(window.size() - 1), cache->tokens).in1;
    for (auto place = static_cast<std::size_t>(news - window.begin()); place < window.size(); ++place)
      rows.push_back({window[place], place, cache, place + 1 == window.size()});
    cache->tokens.assign(window.begin(), window.end());
    cache->layers.resize(config.layers);
  }

  Memory memory{{nn::Attention(config.heads)}};
  nn::Scratch last_states;
  const nn::Matrix states = last_states.shaped(sequences.size(), config.width);
  for (std::size_t first = 0, done = 0; first < rows.size(); first += kRowsInCache) {
    const auto some = std::span(rows).subspan(first, std::min(kRowsInCache, rows.size() - first));
    const nn::Matrix stream = run(some, memory);
    for (std::size_t row = 0; row < some.size(); ++row)
      if (some[row].is_last)
        network_.norm_.forward(math_.weights, stream.some_rows(row, 1), states.some_rows(done++, 1));
  }
  for (std::size_t row = 0; row < out.rows; ++row) std::ranges::fill(out.row(row), 0);
  output_.multiply_add(states, out);
}

// Rows attend in order, each as soon as it is in its cache, so a later sequence may overwrite an earlier
// one's.
nn::Matrix Decoder::run(std::span<const Row> rows, Memory& memory) const {
  const std::size_t width = network_.config().width;
  nn::Matrix stream = memory.stream.zeroed(rows.size(), width);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    network_.places_.forward(math_.weights, rows[i].place, stream.some_rows(i, 1));
    network_.tokens_.forward(math_.weights, index_of(rows[i].token), stream.some_rows(i, 1));
  }
  for (std::size_t layer = 0; layer < network_.blocks_.size(); ++layer) {
    const auto attend = [&](nn::ConstMatrix qkv, nn::Matrix attended) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const nn::Matrix seen = rows[i].cache->layers[layer].shaped(rows[i].place + 1, 2 * width);
        std::ranges::copy(qkv.row(i).subspan(width), seen[rows[i].place]);
        nn::attend(qkv.row(i).first(width), seen, network_.config().heads, memory.scores, attended.row(i));
      }
    };
    stream = network_.blocks_[layer].forward_with(math_, stream, attend, {}, memory.block);
  }
  return stream;
}

}  // namespace plypipe::gpt
