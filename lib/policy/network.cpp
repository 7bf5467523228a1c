#include "policy/network.hpp"

#include <algorithm>

#include "policy/conditions.hpp"

namespace plypipe::policy {
namespace {

constexpr float kFeatureDeviation = 0.04F;

Matrix zeroed(Matrix matrix) {
  std::fill_n(matrix.data, matrix.rows * matrix.columns, 0.0F);
  return matrix;
}

}  // namespace

Network::Network(const NetworkSize& size)
    : size_(size),
      board_table_(parameters_, "board", board_table_rows(size.players), 2 * size.width, kFeatureDeviation),
      move_table_(parameters_, "move", kMoveFeatures, size.width, kFeatureDeviation),
      trunk_(parameters_, "trunk", 2 * size.width, 4 * size.width),
      trunk_norm_(parameters_, "context.norm", 2 * size.width, kNormEpsilon),
      to_context_(parameters_, "context", 2 * size.width, size.width + kSquareScores,
                  even_deviation(2 * size.width) / 8),
      first_readout_(parameters_, "first", size.width, even_deviation(size.width)),
      last_norm_(parameters_, "last.norm", size.width, kNormEpsilon),
      last_readout_(parameters_, "last", size.width, even_deviation(size.width) / 2) {
  for (std::size_t i = 0; i < size.layers; ++i) {
    const std::string name = "layers." + std::to_string(i);
    const Comparison comparison(parameters_, name + ".compare", size.width);
    layers_.emplace_back(comparison, FeedForward(parameters_, name + ".think", size.width, 2 * size.width));
  }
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

void Network::forward(const Observations& seen, Memory& memory) const {
  first_round(seen, memory);
  memory.shortlists.clear();
  for (std::size_t i = 0; i < seen.size(); ++i)
    memory.shortlists.add(memory.first_logits, seen.first_moves[i], seen.move_count(i), size_.shortlist);
  second_round(memory);
}

void Network::first_round(const Observations& seen, Memory& memory) const {
  const auto weights = parameters_.values();
  const Matrix board = zeroed(memory.board.shaped(seen.size(), 2 * size_.width));
  const Matrix context = memory.context.shaped(seen.size(), to_context_.outputs());
  add_bag_sums(board_table_.table(weights), seen.boards, board);
  add_bag_sums(board_table_.table(weights), seen.conditions, board);
  trunk_.forward(weights, board, memory.trunk);
  trunk_norm_.forward(weights, board, memory.normed_board.shaped_like(board));
  to_context_.forward(weights, memory.normed_board.view(), context);

  const Matrix moves = memory.moves.shaped(seen.moves.size(), size_.width);
  for (std::size_t i = 0; i < seen.size(); ++i)
    copy(repeated_row(context.row(i).first(size_.width), seen.move_count(i)),
         moves.some_rows(seen.first_moves[i], seen.move_count(i)));
  add_bag_sums(move_table_.table(weights), seen.moves, moves);
  memory.first_logits.resize(moves.rows);
  first_readout_.forward(weights, moves, memory.first_logits);
  for (std::size_t i = 0; i < seen.size(); ++i)
    for (std::size_t move = seen.first_moves[i]; move < seen.first_moves[i + 1]; ++move)
      for (const std::size_t square : seen.squares[move])
        memory.first_logits[move] += context[i][size_.width + square];
}

void Network::second_round(Memory& memory) const {
  const auto weights = parameters_.values();
  const Matrix listed = memory.listed.shaped(memory.shortlists.moves.size(), size_.width);
  for (std::size_t i = 0; i < listed.rows; ++i)
    std::copy_n(memory.moves.view()[memory.shortlists.moves[i]], size_.width, listed[i]);
  memory.layers.resize(layers_.size());
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    layers_[i].first.forward(weights, memory.shortlists.sizes, listed, memory.layers[i].first);
    layers_[i].second.forward(weights, listed, memory.layers[i].second);
  }
  last_norm_.forward(weights, listed, memory.normed_listed.shaped_like(listed));
  memory.corrections.resize(listed.rows);
  last_readout_.forward(weights, memory.normed_listed.view(), memory.corrections);
  memory.logits = memory.first_logits;
  for (std::size_t i = 0; i < listed.rows; ++i)
    memory.logits[memory.shortlists.moves[i]] += memory.corrections[i];
}

// Each state is overwritten by its gradient once nothing needs it.
void Network::backward(const Observations& seen, Memory& memory, std::span<float> gradient) const {
  second_round_backward(memory, gradient);

  std::vector<float>& d_logits = memory.first_logits;
  for (std::size_t move = 0; move < d_logits.size(); ++move) d_logits[move] += memory.logits[move];
  const Matrix d_moves = memory.moves.view();
  first_readout_.backward(parameters_.values(), d_moves, d_logits, d_moves, gradient);
  for (std::size_t i = 0; i < memory.shortlists.moves.size(); ++i)
    add_to(memory.d_listed.view().some_rows(i, 1), d_moves.some_rows(memory.shortlists.moves[i], 1));
  bag_sums_backward(seen.moves, d_moves, move_table_.table(gradient));

  const Matrix d_context = zeroed(memory.context.view());
  for (std::size_t i = 0; i < seen.size(); ++i) {
    add_rows_to(d_moves.some_rows(seen.first_moves[i], seen.move_count(i)),
                d_context.row(i).first(size_.width));
    for (std::size_t move = seen.first_moves[i]; move < seen.first_moves[i + 1]; ++move)
      for (const std::size_t square : seen.squares[move])
        d_context[i][size_.width + square] += d_logits[move];
  }
  trunk_backward(seen, memory, gradient);
}

void Network::second_round_backward(Memory& memory, std::span<float> gradient) const {
  const auto weights = parameters_.values();
  for (std::size_t i = 0; i < memory.shortlists.moves.size(); ++i)
    memory.corrections[i] = memory.logits[memory.shortlists.moves[i]];
  const Matrix d_normed = memory.normed_listed.view();
  const Matrix d_listed = zeroed(memory.d_listed.shaped_like(d_normed));
  last_readout_.backward(weights, d_normed, memory.corrections, d_normed, gradient);
  last_norm_.backward(weights, memory.listed.view(), d_normed, d_listed, gradient);
  for (std::size_t i = layers_.size(); i-- > 0;) {
    layers_[i].second.backward(weights, memory.layers[i].second, memory.spare, d_listed, gradient);
    layers_[i].first.backward(weights, memory.shortlists.sizes, memory.layers[i].first, memory.spare,
                              d_listed, gradient);
  }
}

void Network::trunk_backward(const Observations& seen, Memory& memory, std::span<float> gradient) const {
  const auto weights = parameters_.values();
  const Matrix d_normed = memory.spare.narrow.shaped_like(memory.board.view());
  to_context_.backward(weights, memory.normed_board.view(), memory.context.view(), d_normed, gradient);
  const Matrix d_board = zeroed(memory.normed_board.view());
  trunk_norm_.backward(weights, memory.board.view(), d_normed, d_board, gradient);
  trunk_.backward(weights, memory.trunk, memory.spare, d_board, gradient);
  bag_sums_backward(seen.boards, d_board, board_table_.table(gradient));
  bag_sums_backward(seen.conditions, d_board, board_table_.table(gradient));
}

}  // namespace plypipe::policy
