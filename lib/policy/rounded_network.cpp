#include "policy/rounded_network.hpp"

#include <algorithm>

namespace plypipe::policy {
namespace {

// A move that the first round finds twenty times less likely than the best is not worth the second round.
constexpr float kHopeless = 3;
constexpr std::size_t kListedInCache = 64;

}  // namespace

RoundedNetwork::RoundedNetwork(const Network& network)
    : network_(network),
      board_table_(network.board_table_.table(weights_)),
      move_table_(network.move_table_.table(weights_)),
      trunk_(network.trunk_, weights_),
      to_context_(network.to_context_.rounded(weights_)) {
  for (const auto& [comparison, feed_forward] : network.layers_)
    layers_.emplace_back(Comparison::Rounded(comparison, weights_),
                         FeedForward::Rounded(feed_forward, weights_));
}

std::span<float> RoundedNetwork::logits(const Observations& seen) {
  trunk(seen);
  logits_.resize(seen.moves.size());
  for (std::size_t position = 0; position < seen.size(); ++position) {
    first_round(seen, position);
    if (shortlists_.moves.size() >= kListedInCache || position + 1 == seen.size()) second_round();
  }
  return logits_;
}

void RoundedNetwork::trunk(const Observations& seen) {
  const Matrix board = board_.shaped(seen.size(), 2 * network_.size_.width);
  std::fill_n(board.data, board.rows * board.columns, 0.0F);
  board_table_.add_sums(seen.boards, 0, board, board);
  board_table_.add_sums(seen.conditions, 0, board, board);
  trunk_.forward(board, passing_);
  const Matrix normed = passing_.narrow.shaped_like(board);
  network_.trunk_norm_.forward(weights_, board, normed);
  to_context_.forward(normed, context_.shaped(seen.size(), to_context_.outputs()), passing_.rounding);
}

void RoundedNetwork::first_round(const Observations& seen, std::size_t position) {
  const std::size_t width = network_.size_.width, first = seen.first_moves[position];
  const Matrix moves = moves_.shaped(seen.move_count(position), width);
  const std::span<const float> context = context_.view().row(position);
  move_table_.add_sums(seen.moves, first, repeated_row(context, moves.rows), moves);
  network_.first_readout_.forward(weights_, moves, seen.of_position(std::span(logits_), position));
  for (std::size_t move = first; move < first + moves.rows; ++move)
    for (const std::size_t square : seen.squares[move]) logits_[move] += context[width + square];

  const std::size_t earlier = shortlists_.moves.size();
  shortlists_.add(logits_, first, moves.rows, network_.size_.shortlist);
  shortlists_.trim(logits_, kHopeless);
  const Matrix listed = listed_.shaped(shortlists_.moves.size(), width);
  for (std::size_t i = earlier; i < listed.rows; ++i)
    std::copy_n(moves[shortlists_.moves[i] - first], width, listed[i]);
}

void RoundedNetwork::second_round() {
  const Matrix listed = listed_.view();
  for (const auto& [comparison, feed_forward] : layers_) {
    comparison.forward(shortlists_.sizes, listed, passing_);
    feed_forward.forward(listed, passing_);
  }
  const Matrix normed = passing_.narrow.shaped_like(listed);
  network_.last_norm_.forward(weights_, listed, normed);
  corrections_.resize(listed.rows);
  network_.last_readout_.forward(weights_, normed, corrections_);
  for (std::size_t i = 0; i < listed.rows; ++i) logits_[shortlists_.moves[i]] += corrections_[i];
  shortlists_.clear();
}

}  // namespace plypipe::policy
