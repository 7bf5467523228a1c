#include "value/target.hpp"

#include <doctest/doctest.h>

namespace plypipe {
namespace {

// White has just moved, and mates with the game's last ply.
TensorRecord won_by_white() {
  TensorRecord record{.ply = 10, .plies = 51, .score = 300};
  record.flags |= TensorRecord::BlackToMove | TensorRecord::EndsInMate |
                  static_cast<int>(Result::WhiteWins) << TensorRecord::kResultShift;
  return record;
}

}  // namespace

TEST_CASE("each label becomes an expected score") {
  const TensorRecord record = won_by_white();
  CHECK(*Target{Label::Result}.score_for_white(record) == 1);
  CHECK(*Target{Label::Progress}.score_for_white(record) == doctest::Approx(0.5 + 5.0 / 51));
  CHECK(*Target{Label::Eval}.score_for_white(record) == doctest::Approx(0.73106));
  CHECK(*Target{Label::Mate}.score_for_white(record) == doctest::Approx(0.75));
  CHECK(*Target{Label::Eval, 0.5F}.score_for_white(record) == doctest::Approx(0.86553));
}

TEST_CASE("the mated position keeps its winner, though its label has no sign") {
  TensorRecord record = won_by_white();
  record.ply = 50;
  CHECK(*Target{Label::Mate}.score_for_white(record) == 1);
  record.flags &= ~TensorRecord::BlackToMove;
  CHECK(*Target{Label::Mate}.score_for_white(record) == 0);
}

TEST_CASE("a blend does without an unknown result, but not without its label") {
  CHECK(*Target{Label::Eval, 0.5F}.score_for_white({.score = 0}) == 0.5F);
  CHECK(!Target{Label::Eval, 0.5F}.score_for_white({}));
}

TEST_CASE("a perfect network's output gives the label back") {
  const TensorRecord record = won_by_white();
  for (const Label label : {Label::Progress, Label::Eval, Label::Mate}) {
    const float score = *Target{label}.score_for_white(record), logit = std::log(score / (1 - score));
    CHECK(label_from_logit(label, logit) == doctest::Approx(*label_of(record, label)).epsilon(1e-4));
    CHECK(label_from_logit(label, -logit) == -label_from_logit(label, logit));
  }
  CHECK(label_from_logit(Label::Mate, 0) == 200);
}

}  // namespace plypipe
