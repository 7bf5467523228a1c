#include "value/quantised.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "value/quantised_kernels.hpp"

namespace plypipe::value {
namespace {

IntegerRows rounded(const std::vector<float>& weights, std::size_t width, int scale) {
  IntegerRows rows(weights.size() / width, width);
  std::transform(weights.begin(), weights.end(), rows[0], [scale](float weight) {
    return static_cast<std::int16_t>(std::lround(static_cast<double>(weight) * scale));
  });
  return rows;
}

// As fine as the largest weight allows.
int output_scale(const Network& network) {
  double largest = 1.0 / 64;
  for (const float weight : network.output_weights) largest = std::max<double>(largest, std::abs(weight));
  return static_cast<int>(kMostOutputWeight / largest);
}

// The weight rows of the pieces on some squares.
class PieceRows {
 public:
  PieceRows(const QuantisedNetwork& network, Perspective view, const Position& position, Bitboard squares) {
    for (const Square square : Squares(squares))
      rows_[size_++] =
          network.hidden_weights[view.feature(position.color_on(square), position.type_on(square), square)];
  }

  WeightRows rows() const { return {rows_.data(), size_}; }

 private:
  std::array<const std::int16_t*, 64> rows_;
  std::size_t size_ = 0;
};

// The kings' term catches a Chess960 king and rook that swap squares.
Bitboard changed_squares(const Position& a, const Position& b) {
  return (a.pieces(White) ^ b.pieces(White)) | (a.pieces(Black) ^ b.pieces(Black)) |
         (a.pieces(King) ^ b.pieces(King));
}

}  // namespace

QuantisedNetwork::QuantisedNetwork(const Network& network)
    : architecture(network.architecture),
      hidden_weights(rounded(network.hidden_weights, network.hidden, kActivationOne)),
      hidden_bias(rounded(network.hidden_bias, network.hidden, kActivationOne)),
      output_weights(rounded(network.output_weights, network.hidden, output_scale(network))),
      output_per_logit(std::int64_t{kActivationOne} * kActivationOne * output_scale(network)) {
  for (const float bias : network.output_bias)
    output_bias.push_back(std::llround(bias * static_cast<double>(output_per_logit)));
}

IncrementalNetwork::IncrementalNetwork(const QuantisedNetwork& network, int plies)
    : network_(network), line_(plies), sums_(2 * line_.size(), network.hidden_bias.width()) {}

const std::int16_t* IncrementalNetwork::sums(int ply, Color side) {
  std::int16_t* out = sums_[2 * ply + side];
  if (line_[ply].summed[side]) return out;
  line_[ply].summed[side] = true;

  const Position& now = *line_[ply].position;
  const Perspective view(network_.architecture, side, now.king(side));
  if (ply == 0 || view != Perspective(network_.architecture, side, line_[ply - 1].position->king(side))) {
    const PieceRows all(network_, view, now, now.occupied());
    sum_rows(network_.hidden_bias[0], all.rows(), {}, sums_.width(), out);
    return out;
  }
  const Position& before = *line_[ply - 1].position;
  const std::int16_t* in = line_[ply - 1].summed[side] ? sums_[2 * (ply - 1) + side] : sums(ply - 1, side);
  const Bitboard changed = changed_squares(before, now);
  const PieceRows added(network_, view, now, changed & now.occupied());
  const PieceRows removed(network_, view, before, changed & before.occupied());
  sum_rows(in, added.rows(), removed.rows(), sums_.width(), out);
  return out;
}

int IncrementalNetwork::centipawns_for_mover(int ply) {
  const Color mover = line_[ply].position->mover();
  const std::int16_t *ours = sums(ply, mover), *theirs = sums(ply, ~mover);
  const std::size_t bucket =
      network_.architecture.output_bucket(std::popcount(line_[ply].position->occupied()));
  const std::int64_t output = network_.output_bias[bucket] +
                              dot_activated(ours, network_.output_weights[2 * bucket], sums_.width()) +
                              dot_activated(theirs, network_.output_weights[2 * bucket + 1], sums_.width());
  return static_cast<int>(output * static_cast<int>(Network::kCentipawnsPerLogit) /
                          network_.output_per_logit);
}

}  // namespace plypipe::value
