#include "tensors/label.hpp"

namespace plypipe {
namespace {

int sign_for_white(Result result) {
  return int{result == Result::WhiteWins} - int{result == Result::BlackWins};
}

std::int64_t plies_left(const TensorRecord& record) { return std::int64_t{record.plies} - 1 - record.ply; }

}  // namespace

std::optional<Label> label_named(std::string_view name) {
  for (const auto& [word, label] : kLabelNames)
    if (word == name) return label;
  return std::nullopt;
}

std::optional<float> label_of(const TensorRecord& record, Label label) {
  const std::int64_t sign = sign_for_white(record.result());
  switch (label) {
    case Label::Progress: return static_cast<double>(sign * record.ply) / record.plies;
    case Label::Result:
      if (record.result() != Result::Unknown) return sign;
      break;
    case Label::Eval:
      if (record.has_score()) return record.score;
      break;
    case Label::Mate:
      if (record.ends_in_mate())
        return mating_side(record) == White ? plies_left(record) : -plies_left(record);
      break;
  }
  return std::nullopt;
}

std::string_view lack_of(Label label) {
  if (label == Label::Eval) return "without an eval";
  return label == Label::Mate ? "of games that do not end in checkmate" : "of games without a result";
}

Color mating_side(const TensorRecord& record) {
  return plies_left(record) % 2 == 0 ? ~record.mover() : record.mover();
}

}  // namespace plypipe
