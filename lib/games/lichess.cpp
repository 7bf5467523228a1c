#include "games/lichess.hpp"

#include <array>

#include "base/text.hpp"

namespace plypipe {
namespace {

struct Status {
  std::string_view name, termination;
  bool finished;
};

// The terminations are those of Lichess's own PGN.
constexpr std::array<Status, 15> kStatuses{{
    {"created", "Unterminated", false},
    {"started", "Unterminated", false},
    {"aborted", "Abandoned", false},
    {"nostart", "Abandoned", false},
    {"unknownfinish", "", false},
    {"cheat", "Rules infraction", true},
    {"timeout", "Time forfeit", true},
    {"outoftime", "Time forfeit", true},
    {"out of time", "Time forfeit", true},
    {"mate", "Normal", true},
    {"resign", "Normal", true},
    {"stalemate", "Normal", true},
    {"draw", "Normal", true},
    {"insufficientmaterialclaim", "Normal", true},
    {"variantend", "Normal", true},
}};

}  // namespace

void apply_lichess_status(std::string_view status, GameBuilder& builder) {
  builder.set_tag("Status", status);
  for (const Status& known : kStatuses) {
    if (!equal_ignoring_case(status, known.name)) continue;
    builder.set_tag("Termination", known.termination);
    if (known.finished && builder.game().result == Result::Unknown) builder.game().result = Result::Draw;
  }
}

}  // namespace plypipe
