#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "tensors/record.hpp"

namespace plypipe {

// What a position is worth to White. The numbers are stored in the tensor stream.
enum class Label : std::uint8_t {
  Progress,  // The result times the share of the game that has been played.
  Result,    // 1, 0 or -1.
  Eval,      // A WhiteScore.
  Mate,      // Plies until checkmate, negative if Black gives it.
};

inline constexpr std::array<std::pair<std::string_view, Label>, 4> kLabelNames{
    {{"progress", Label::Progress}, {"result", Label::Result}, {"eval", Label::Eval}, {"mate", Label::Mate}}};

constexpr std::string_view label_name(Label label) { return kLabelNames[static_cast<int>(label)].first; }
std::optional<Label> label_named(std::string_view name);

// Any record yields any label, unless its game lacks what the label needs.
std::optional<float> label_of(const TensorRecord& record, Label label);
// What such a position is, for messages: "without an eval".
std::string_view lack_of(Label label);

// Who gives mate at the end of a record's game, which must end so.
Color mating_side(const TensorRecord& record);

}  // namespace plypipe
