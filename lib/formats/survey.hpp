#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/row.hpp"

namespace plypipe::inline formats {

// Gathers what the first rows of a table show of all of it. It ends in the choices that --field could have
// made, and leaves alone those that it has made.
class Survey {
 public:
  void add(const Row& row);

  bool has_questions() const;  // Whether more rows could change anything.
  bool awaits_dates() const { return unsure_dates_ && !days_first_ && !months_first_; }
  void settle(FieldNames& names, std::vector<std::string>& doubts) const;
  bool has_runs() const { return has_runs_ || rows_are_moves(); }

 private:
  void add_date(std::string_view text);
  void add_score(const Row& row, std::string_view fen);
  void settle_scores(FieldNames& names, std::vector<std::string>& doubts) const;
  void name_unread_labels(std::vector<std::string>& doubts) const;
  bool rows_are_moves() const;

  std::optional<Row> first_, last_;
  std::size_t rows_ = 0;
  bool has_runs_ = false;
  bool unsure_dates_ = false, days_first_ = false, months_first_ = false;
  std::vector<std::string> fen_columns_;  // Of other names, whose every cell could be the row's start.
  bool single_moves_ = true, repeats_id_ = false;

  std::string score_name_;
  Meaning score_meaning_;
  std::set<std::string> score_texts_;  // The first few that differ.
  std::size_t scores_ = 0, fractions_ = 0, small_scores_ = 0;
  // By the mover, and by whether a score has the sign of White's clear lead in material.
  std::array<std::array<int, 2>, 2> signs_{};
};

}  // namespace plypipe::inline formats
