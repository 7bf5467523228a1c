#include "value/target.hpp"

#include <doctest/doctest.h>

namespace plypipe::value {
namespace {

// White has just moved, and mates with the game's last ply.
tensors::TensorRecord won_by_white() {
  tensors::TensorRecord record{.ply = 10, .plies = 51, .score = {300}};
  record.flags |= tensors::TensorRecord::BlackToMove | tensors::TensorRecord::EndsInMate |
                  static_cast<int>(Result::WhiteWins) << tensors::TensorRecord::kResultShift;
  return record;
}

}  // namespace

TEST_CASE("each label becomes an expected score") {
  const tensors::TensorRecord record = won_by_white();
  CHECK(*Target{tensors::Label::Result}.score_for_white(record) == 1);
  CHECK(*Target{tensors::Label::Progress}.score_for_white(record) == doctest::Approx(0.5 + 5.0 / 51));
  CHECK(*Target{tensors::Label::Eval}.score_for_white(record) == doctest::Approx(0.73106));
  CHECK(*Target{tensors::Label::Mate}.score_for_white(record) == doctest::Approx(0.75));
  CHECK(*Target{tensors::Label::Eval, 0.5F}.score_for_white(record) == doctest::Approx(0.86553));
}

TEST_CASE("the mated position keeps its winner, though its label has no sign") {
  tensors::TensorRecord record = won_by_white();
  record.ply = 50;
  CHECK(*Target{tensors::Label::Mate}.score_for_white(record) == 1);
  record.flags &= ~tensors::TensorRecord::BlackToMove;
  CHECK(*Target{tensors::Label::Mate}.score_for_white(record) == 0);
}

TEST_CASE("a blend does without an unknown result, but not without its label") {
  CHECK(*Target{tensors::Label::Eval, 0.5F}.score_for_white({.score = {0}}) == 0.5F);
  CHECK(!Target{tensors::Label::Eval, 0.5F}.score_for_white({}));
}

TEST_CASE("a perfect network's output gives the label back") {
  const tensors::TensorRecord record = won_by_white();
  for (const tensors::Label label : {tensors::Label::Progress, tensors::Label::Eval, tensors::Label::Mate}) {
    const float score = *Target{label}.score_for_white(record), logit = std::log(score / (1 - score));
    CHECK(label_from_logit(label, logit) == doctest::Approx(*label_of(record, label)).epsilon(1e-4));
    CHECK(label_from_logit(label, -logit) == -label_from_logit(label, logit));
  }
  CHECK(label_from_logit(tensors::Label::Mate, 0) == 200);
}

}  // namespace plypipe::value
