#pragma once

#include <optional>
#include <string>

#include "match/results.hpp"
#include "stats/elo.hpp"

namespace plypipe::match {

// The results must hold a game.
std::string match_report_text(const MatchResults& results, const std::optional<Sprt>& test);
std::string match_report_json(const MatchResults& results, const std::optional<Sprt>& test);

inline constexpr std::string_view kMatchTableHeader =
    "match\tgames\twins\tdraws\tlosses\tscore\telo\telo_low\telo_high\tforfeits\tmedian_forfeit_ply\n";
std::string match_table_row(std::string_view match, const MatchResults& results);

}  // namespace plypipe::match
