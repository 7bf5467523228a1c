#include "policy/network.hpp"

#include <algorithm>
#include <cmath>

namespace plypipe::policy {
namespace {

constexpr float kFeatureDeviation = 0.04F;

constexpr float kNormEpsilon = 1e-5F;
// A move that the first round finds twenty times less likely than the best is not worth the second round.
constexpr float kHopeless = 3;
constexpr std::size_t kListedInCache = 64;

// The deviation at which a layer's first weights keep the size of its input.
float even_deviation(std::size_t inputs) { return 1 / std::sqrt(static_cast<float>(inputs)); }

constexpr float kResidualShare = 0.3F;  // A layer starts by changing the stream little.

nn::ResidualSpec feed_forward_spec(const std::string& name, std::size_t width) {
  return {name + ".norm",
          kNormEpsilon,
          {name + ".up", width, 2 * width, even_deviation(width)},
          {name + ".down", 2 * width, width, kResidualShare * even_deviation(2 * width)}};
}

nn::ResidualSpec attention_spec(const std::string& name, std::size_t width) {
  return {name + ".norm",
          kNormEpsilon,
          {name + ".qkv", width, 3 * width, even_deviation(width) / 2},
          {name + ".out", width, width, kResidualShare * even_deviation(width)}};
}

}  // namespace

void Shortlists::add(std::span<const float> logits, std::size_t first, std::size_t count, std::size_t most) {
  sizes.push_back(std::min(count, most));
  moves.resize(moves.size() + sizes.back());
  const auto list = std::span(moves).last(sizes.back());
  for (std::size_t i = 0; i < count; ++i) {
    // Each move sinks in from the end, past those that it beats.
    std::size_t place = std::min(i, list.size());
    for (; place > 0 && logits[first + i] > logits[list[place - 1]]; --place)
      if (place < list.size()) list[place] = list[place - 1];
    if (place < list.size()) list[place] = first + i;
  }
}

void Shortlists::trim(std::span<const float> logits, float gap) {
  const std::size_t best = moves.size() - sizes.back();
  for (; sizes.back() > 1 && logits[moves.back()] < logits[moves[best]] - gap; --sizes.back())
    moves.pop_back();
}

void Shortlists::clear() {
  moves.clear();
  sizes.clear();
  features.clear();
}

Network::Network(const NetworkSize& size)
    : size_(size),
      board_table_(parameters_, "board", size.board_rows(), 2 * size.width, kFeatureDeviation),
      move_table_(parameters_, "move", features().move_rows, size.width, kFeatureDeviation),
      trunk_(parameters_, feed_forward_spec("trunk", 2 * size.width)),
      trunk_norm_(parameters_, "context.norm", 2 * size.width, kNormEpsilon),
      to_context_(parameters_, "context", 2 * size.width, size.width + kSquareScores,
                  even_deviation(2 * size.width) / 8),
      first_readout_(parameters_, "first", size.width, even_deviation(size.width)),
      last_norm_(parameters_, "last.norm", size.width, kNormEpsilon),
      last_readout_(parameters_, "last", size.width, even_deviation(size.width) / 2) {
  for (std::size_t i = 0; i < size.layers; ++i) {
    const std::string name = "layers." + std::to_string(i);
    layers_.emplace_back(parameters_, attention_spec(name + ".compare", size.width),
                         feed_forward_spec(name + ".think", size.width));
  }
  if (size.version < 2) return;
  // The tables start as zeros, so a network that takes the weights of version 1 starts by playing like it.
  v2_.emplace(
      Version2{{parameters_, "situation", situation_rows(), 2 * size.width, 0},
               {parameters_, "shortlist", features().shortlist_rows, size.width, 0},
               {parameters_, "conduct", size.width, Conduct::kLogits, even_deviation(size.width) / 8}});
}

Network Network::with_players(std::size_t players) const {
  NetworkSize size = size_;
  size.players = players;
  Network larger(size);
  for (std::size_t i = 0; i < parameters_.tensors().size(); ++i) {
    const auto values = parameters_[parameters_.tensors()[i].slot];
    std::copy(values.begin(), values.end(), larger.parameters_[larger.parameters_.tensors()[i].slot].begin());
  }
  return larger;
}

void Network::take_weights(const Network& other, std::span<const std::optional<std::size_t>> players) {
  for (const nn::Parameter& theirs : other.parameters_.tensors())
    for (const nn::Parameter& ours : parameters_.tensors())
      if (ours.name == theirs.name)
        std::copy_n(other.parameters_[theirs.slot].begin(), std::min(ours.slot.size, theirs.slot.size),
                    parameters_[ours.slot].begin());
  const nn::Matrix rows = board_table_.table(parameters_.values());
  const nn::ConstMatrix other_rows = other.board_table_.table(other.parameters_.values());
  const std::size_t first = size_.board_rows() - size_.players;
  for (std::size_t i = 0; i < size_.players; ++i) {
    std::ranges::fill(rows.row(first + i), 0);
    if (const auto same = players[i]) std::ranges::copy(other_rows.row(first + *same), rows[first + i]);
  }
}

template <class Arithmetic>
void Network::forward(Arithmetic& math, FeatureBatch& batch, Memory& memory) const {
  const nn::Matrix board = memory.board.zeroed(batch.size(), 2 * size_.width);
  math.add_sums(board_table_, batch.boards, 0, board, board);
  math.add_sums(board_table_, batch.conditions, 0, board, board);
  if (v2_) math.add_sums(v2_->situation_table, batch.situations, 0, board, board);
  memory.trunk_out = trunk_.forward(math, board, {}, memory.trunk);
  trunk_norm_.forward(math.weights, memory.trunk_out, memory.normed_board.shaped_like(board));
  math.linear(to_context_, memory.normed_board.view(),
              memory.context.shaped(batch.size(), to_context_.outputs()));

  memory.first_logits.resize(batch.moves.size());
  memory.logits.resize(batch.moves.size());
  memory.conduct.shaped(v2_ ? batch.size() : 0, Conduct::kLogits);
  memory.shortlists.clear();
  for (std::size_t position = 0; position < batch.size(); ++position) {
    first_round(math, batch, position, memory);
    // What need not be kept goes through the second round while it is still in the cache.
    const bool in_parts = !Arithmetic::kKeepsActivations && memory.shortlists.moves.size() >= kListedInCache;
    if (in_parts || position + 1 == batch.size()) second_round(math, position + 1, memory);
    if (in_parts) memory.shortlists.clear();
  }
}

template void Network::forward(nn::QuantisedArithmetic&, FeatureBatch&, Memory&) const;

void Network::forward(FeatureBatch& batch, Memory& memory) const {
  const nn::FloatArithmetic math{parameters_.values()};
  forward(math, batch, memory);
}

template <class Arithmetic>
void Network::first_round(Arithmetic& math, FeatureBatch& batch, std::size_t position, Memory& memory) const {
  const std::size_t width = size_.width, first = batch.first_moves[position],
                    count = batch.move_count(position);
  const std::size_t kept = Arithmetic::kKeepsActivations ? first : 0;
  const nn::Matrix moves = memory.moves.shaped(kept + count, width).some_rows(kept, count);
  const std::span<const float> context = memory.context.view().row(position);
  math.add_sums(move_table_, batch.moves, first, nn::repeated_row(context.first(width), count), moves);
  first_readout_.forward(math.weights, moves, batch.of_position(std::span(memory.first_logits), position));
  for (std::size_t move = first; move < first + count; ++move) {
    for (const std::size_t square : batch.squares[move]) memory.first_logits[move] += context[width + square];
    memory.logits[move] = memory.first_logits[move];
  }

  Shortlists& shortlists = memory.shortlists;
  const std::size_t earlier = shortlists.moves.size();
  shortlists.add(memory.first_logits, first, count, size_.shortlist);
  if (v2_ || !Arithmetic::kKeepsActivations) shortlists.trim(memory.first_logits, kHopeless);
  const nn::Matrix listed = memory.listed.shaped(shortlists.moves.size(), width);
  for (std::size_t i = earlier; i < listed.rows; ++i)
    std::copy_n(moves[shortlists.moves[i] - first], width, listed[i]);
  if (!v2_) return;
  features().describe_shortlist(batch, position, std::span(shortlists.moves).subspan(earlier),
                                memory.first_logits, shortlists.features);
  const nn::Matrix added = listed.some_rows(earlier, listed.rows - earlier);
  math.add_sums(v2_->shortlist_table, shortlists.features, earlier, added, added);
}

// For the shortlists at hand, which are those of the positions just before `end`.
template <class Arithmetic>
void Network::second_round(Arithmetic& math, std::size_t end, Memory& memory) const {
  nn::Matrix& stream = memory.layers_out = memory.listed.view();
  memory.layers.resize(layers_.size());
  for (std::size_t i = 0; i < layers_.size(); ++i)
    stream = layers_[i].forward(math, stream, {memory.shortlists.sizes}, {},
                                memory.layers[Arithmetic::kKeepsActivations ? i : 0]);
  last_norm_.forward(math.weights, stream, memory.normed_listed.shaped_like(stream));
  memory.corrections.resize(stream.rows);
  last_readout_.forward(math.weights, memory.normed_listed.view(), memory.corrections);
  for (std::size_t i = 0; i < stream.rows; ++i)
    memory.logits[memory.shortlists.moves[i]] += memory.corrections[i];
  if (!v2_) return;
  const std::vector<std::size_t>& sizes = memory.shortlists.sizes;
  const nn::Matrix leaders = memory.leaders.shaped(sizes.size(), size_.width);
  for (std::size_t list = 0, row = 0; list < sizes.size(); row += sizes[list++])
    std::copy_n(memory.normed_listed.view()[row], size_.width, leaders[list]);
  math.linear(v2_->to_conduct, leaders, memory.conduct.view().some_rows(end - sizes.size(), sizes.size()));
}

// Each state is overwritten by its gradient once nothing needs it.
void Network::backward(const FeatureBatch& batch, Memory& memory, std::span<float> gradient) const {
  second_round_backward(memory, gradient);

  std::vector<float>& d_logits = memory.first_logits;
  for (std::size_t move = 0; move < d_logits.size(); ++move) d_logits[move] += memory.logits[move];
  const nn::Matrix d_moves = memory.moves.view();
  first_readout_.backward(parameters_.values(), d_moves, d_logits, d_moves, gradient);
  for (std::size_t i = 0; i < memory.shortlists.moves.size(); ++i)
    add_to(memory.d_listed.view().some_rows(i, 1), d_moves.some_rows(memory.shortlists.moves[i], 1));
  bag_sums_backward(batch.moves, d_moves, move_table_.table(gradient));

  const nn::Matrix d_context = memory.context.zeroed(batch.size(), to_context_.outputs());
  for (std::size_t i = 0; i < batch.size(); ++i) {
    add_rows_to(d_moves.some_rows(batch.first_moves[i], batch.move_count(i)),
                d_context.row(i).first(size_.width));
    for (std::size_t move = batch.first_moves[i]; move < batch.first_moves[i + 1]; ++move)
      for (const std::size_t square : batch.squares[move])
        d_context[i][size_.width + square] += d_logits[move];
  }
  trunk_backward(batch, memory, gradient);
}

void Network::second_round_backward(Memory& memory, std::span<float> gradient) const {
  const auto weights = parameters_.values();
  for (std::size_t i = 0; i < memory.shortlists.moves.size(); ++i)
    memory.corrections[i] = memory.logits[memory.shortlists.moves[i]];
  const nn::Matrix d_normed = memory.normed_listed.view();
  const nn::Matrix d_listed = memory.d_listed.zeroed(d_normed.rows, d_normed.columns);
  last_readout_.backward(weights, d_normed, memory.corrections, d_normed, gradient);
  if (v2_) {
    const nn::Matrix d_leaders = memory.scratch.narrow.shaped_like(memory.leaders.view());
    v2_->to_conduct.backward(weights, memory.leaders.view(), memory.conduct.view(), d_leaders, gradient);
    for (std::size_t list = 0, row = 0; list < d_leaders.rows; row += memory.shortlists.sizes[list++])
      add_to(d_leaders.some_rows(list, 1), d_normed.some_rows(row, 1));
  }
  last_norm_.backward(weights, memory.layers_out, d_normed, d_listed, gradient);
  for (std::size_t i = layers_.size(); i-- > 0;)
    layers_[i].backward(weights, memory.layers[i], memory.scratch, d_listed, gradient);
  if (v2_) bag_sums_backward(memory.shortlists.features, d_listed, v2_->shortlist_table.table(gradient));
}

void Network::trunk_backward(const FeatureBatch& batch, Memory& memory, std::span<float> gradient) const {
  const auto weights = parameters_.values();
  const nn::Matrix d_normed = memory.scratch.narrow.shaped_like(memory.board.view());
  to_context_.backward(weights, memory.normed_board.view(), memory.context.view(), d_normed, gradient);
  const nn::Matrix d_board = memory.normed_board.zeroed(d_normed.rows, d_normed.columns);
  trunk_norm_.backward(weights, memory.trunk_out, d_normed, d_board, gradient);
  trunk_.backward(weights, memory.trunk, memory.scratch, d_board, gradient);
  bag_sums_backward(batch.boards, d_board, board_table_.table(gradient));
  bag_sums_backward(batch.conditions, d_board, board_table_.table(gradient));
  if (v2_) bag_sums_backward(batch.situations, d_board, v2_->situation_table.table(gradient));
}

}  // namespace plypipe::policy
