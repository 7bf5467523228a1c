#pragma once

#include <optional>
#include <span>
#include <string>

#include "match/rating_list.hpp"
#include "match/results.hpp"

// What matchstats(1) writes. All results must hold a game.

namespace plypipe::match {

std::string match_report_text(const MatchResults& results, const std::optional<Sprt>& test);
std::string match_report_json(const MatchResults& results, const std::optional<Sprt>& test);

struct NamedMatch {
  std::string name;
  MatchResults results;
};

std::string match_table(std::span<const NamedMatch> matches);
std::string rounds_table(std::span<const NamedMatch> matches);  // In each, a newcomer meets the best so far.

std::string rating_table(const RatingList& list);
std::string rating_report_text(const RatingList& list);  // With the crosstable.
std::string rating_report_json(const RatingList& list);

}  // namespace plypipe::match
