#include "value/examples.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/error.hpp"
#include "value/network.hpp"

namespace plypipe::value {
namespace {

// A mate that is this many plies further off is half as good.
constexpr float kMateHalfLife = 40;
// An even position is infinitely far from mate on that scale, so predictions stop here.
constexpr float kFarthestMate = 200;

float as_score(const tensors::TensorRecord& record, tensors::Label label, float value) {
  if (label == tensors::Label::Eval) return sigmoid(value / Network::kCentipawnsPerLogit);
  if (label == tensors::Label::Mate)
    value = (mating_side(record) == White ? 1.0F : -1.0F) * std::exp2(-std::abs(value) / kMateHalfLife);
  return (1 + value) / 2;
}

}  // namespace

std::optional<float> Target::score_for_white(const tensors::TensorRecord& record) const {
  const std::optional<float> value = label_of(record, label);
  if (!value) return std::nullopt;
  const float score = as_score(record, label, *value);
  const std::optional<float> result = label_of(record, tensors::Label::Result);
  return result ? std::lerp(score, as_score(record, tensors::Label::Result, *result), blend) : score;
}

float label_from_logit(tensors::Label label, float logit_for_white) {
  if (label == tensors::Label::Eval)
    return std::clamp<float>(logit_for_white * Network::kCentipawnsPerLogit, -tensors::WhiteScore::kMate,
                             tensors::WhiteScore::kMate);
  const float lead = std::tanh(logit_for_white / 2);  // From -1 to 1.
  if (label != tensors::Label::Mate) return lead;
  return std::copysign(std::min(-kMateHalfLife * std::log2(std::abs(lead)), kFarthestMate), lead);
}

tensors::Label learned_label(const Network& network) {
  const auto entry = network.metadata.find("label");
  const auto label = entry == network.metadata.end() ? std::nullopt : tensors::label_named(entry->second);
  if (!label) throw Error("the network's metadata names no label that this release knows");
  return *label;
}

SparseBatch::SparseBatch(std::span<const tensors::TensorRecord> records, const Architecture& architecture)
    : examples_(records.size()) {
  // A counting sort. For each number of pieces: where its next example goes, and where that one's pieces go.
  std::array<std::size_t, 65> next_example{}, next_piece{};
  for (const tensors::TensorRecord& record : records) ++next_example[std::popcount(record.occupied())];
  std::size_t examples = 0, pieces = 0;
  for (std::size_t size = 0; size < next_example.size(); ++size) {
    const std::size_t count = std::exchange(next_example[size], examples);
    next_piece[size] = pieces;
    examples += count;
    pieces += count * size;
  }
  pieces_.resize(pieces);

  for (const tensors::TensorRecord& record : records) {
    const Color mover = record.mover();
    const std::size_t size = std::popcount(record.occupied());
    Piece* piece = &pieces_[std::exchange(next_piece[size], next_piece[size] + size)];
    examples_[next_example[size]++] = {{piece, size},
                                       mover == White ? record.label : 1 - record.label,
                                       static_cast<std::uint32_t>(architecture.output_bucket(size))};

    const Perspective ours(architecture, mover, record.king(mover)),
        theirs(architecture, ~mover, record.king(~mover));
    for (const Square square : Squares(record.occupied())) {
      const Color color = record.color_on(square);
      const PieceType type = record.type_on(square);
      *piece++ = {static_cast<std::uint16_t>(ours.feature(color, type, square)),
                  static_cast<std::uint16_t>(theirs.feature(color, type, square))};
    }
  }
}

}  // namespace plypipe::value
