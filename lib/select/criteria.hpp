#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/range.hpp"
#include "games/game.hpp"

namespace plypipe::select {

enum class Presence { Any, Only, Exclude };

// From `first` to `last` in dictionary order, where `last` takes in all that it is the start of.
struct PrefixRange {
  std::string first, last;

  bool holds(std::string_view text) const { return text >= first && text.substr(0, last.size()) <= last; }
};

// Any position with these pieces and, as far as its FEN gave them, this side to move and these castling
// rights.
struct PositionPattern {
  explicit PositionPattern(std::string_view fen);  // Throws UsageError.
  bool fits(const Position& other) const;

  Position position;
  std::size_t fields;
};

// The pieces of both sides, such as KRPvKR, with either colour as the first.
struct MaterialPattern {
  explicit MaterialPattern(std::string_view text);  // Throws UsageError.
  bool fits(const Position& position) const;

  std::array<std::array<int, 6>, 2> counts{};
  int total = 0;
};

// Empty if it is missing. The record's fields go by their names in PGN.
std::string value_of_tag(const Game& game, std::string_view lower_name);

// NAME=VALUE, NAME~PART or NAME alone, in any letter case.
struct TagPattern {
  explicit TagPattern(std::string_view text);  // Throws UsageError.
  bool fits(const Game& game) const;

  std::string name, value;
  bool whole;
};

// What a game must be like. It has to meet every criterion that is set, and any one entry of a list.
// A game that lacks what a criterion asks about fails it.
struct Criteria {
  std::optional<Range> elo, white_elo, black_elo;
  std::vector<std::string> players, whites, blacks;  // After fold_case.
  std::optional<PrefixRange> dates;
  std::vector<PrefixRange> ecos;
  std::vector<Speed> speeds;
  std::vector<Result> results;
  Presence bots = Presence::Any, ids = Presence::Any;

  std::optional<Range> plies;
  std::vector<EndingClass> endings;
  Presence chess960 = Presence::Any, set_up = Presence::Any, evals = Presence::Any, clocks = Presence::Any;

  std::vector<PositionPattern> positions;
  std::vector<MaterialPattern> materials;
  std::vector<TagPattern> tags;  // Those of one name are one list.

  bool tags_allow(const Game& game) const;   // Can be asked before the moves are read.
  bool moves_allow(const Game& game) const;  // The rest.
};

}  // namespace plypipe::select
