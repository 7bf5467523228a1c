#pragma once

#include <optional>
#include <string>

#include "match/tally.hpp"
#include "stats/sprt.hpp"

namespace plypipe {

// The results must hold a game.
std::string match_report_text(const MatchResults& results, const std::optional<Sprt>& test);
std::string match_report_json(const MatchResults& results, const std::optional<Sprt>& test);

}  // namespace plypipe
