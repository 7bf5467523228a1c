#include "formats/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "formats/cells.hpp"
#include "formats/dialects/dialect.hpp"
#include "games/values.hpp"
#include "io/display.hpp"

namespace plypipe::inline formats {
namespace {

constexpr int kEnoughRows = 8;

std::string_view move_cell(const Row& row) {
  return row.text(row.has(Column::Moves) ? Column::Moves : Column::BestMove);
}

bool could_be_start(std::string_view fen, const Row& row) {
  const std::string words = words_of_list(move_cell(row));
  std::string_view moves = words;
  moves.remove_prefix(std::min(moves.find_first_not_of("0123456789. "), moves.size()));
  try {
    const Position position = parse_fen(fen);
    return moves.empty() || find_move(position, take_word(moves));
  } catch (const Error&) {
    return true;  // The row will be reported.
  }
}

int lead_in_pawns(std::string_view fen) {
  constexpr std::string_view kLetters = "PNBRQpnbrq";
  constexpr std::array kValues{1, 3, 3, 5, 9, -1, -3, -3, -5, -9};
  int lead = 0;
  for (const char c : take_word(fen))
    if (const std::size_t piece = kLetters.find(c); piece != std::string_view::npos) lead += kValues[piece];
  return lead;
}

}  // namespace

void Survey::add(const Row& row) {
  const Layout& layout = row.layout();
  const bool is_table = layout.dialect == &kTable;
  if (rows_++ == 0) {
    first_ = row;
    has_runs_ = layout.dialect->merge != nullptr;
    for (std::size_t i = 0; is_table && row.fen().empty() && i < layout.names.size(); ++i)
      if (layout.meanings[i].column == Column::Unknown && is_like_fen(row.cells()[i].text))
        fen_columns_.push_back(layout.names[i]);
  }
  std::string_view fen = row.fen();
  for (const Cell& cell : row.cells()) {
    if (!cell.text.empty() && std::ranges::count(fen_columns_, cell.name) > 0 &&
        !could_be_start(cell.text, row))
      std::erase(fen_columns_, cell.name);
    if (fen.empty() && !fen_columns_.empty() && cell.name == fen_columns_.front()) fen = cell.text;
  }
  if (layout.conventions.dates == DateOrder::Usual)
    for (const Column column : {Column::Date, Column::UtcDate}) add_date(row.text(column));
  if (is_table && !fen.empty() && !row.has(Column::Moves)) add_score(row, fen);

  std::string_view move = move_cell(row);
  single_moves_ = single_moves_ && is_table && (row.has(Column::Moves) || fen.empty()) &&
                  (layout.has(Column::Ply) || layout.has(Column::Id)) && (take_word(move), move.empty());
  repeats_id_ =
      repeats_id_ || (last_ && row.has(Column::Id) && row.text(Column::Id) == last_->text(Column::Id));
  if (single_moves_ && !move_cell(row).empty()) last_ = row;
}

void Survey::add_date(std::string_view text) {
  const std::string day_first = parse_date(text, DateOrder::DayFirst),
                    month_first = parse_date(text, DateOrder::MonthFirst);
  if (day_first != month_first)
    (day_first.empty() ? months_first_ : month_first.empty() ? days_first_ : unsure_dates_) = true;
}

void Survey::add_score(const Row& row, std::string_view fen) {
  for (const Column column : {Column::Centipawns, Column::Pawns, Column::Score}) {
    if (!row.has(column) || (!score_name_.empty() && row.name(column) != score_name_)) continue;
    score_name_ = row.name(column);
    score_meaning_ = row.meaning(column);
    const std::string text = plain_ascii(row.text(column));
    const auto score = number_in(text);
    if (score_texts_.size() < 8) score_texts_.insert(text);
    if (!score) return;
    ++scores_;
    fractions_ += *score != std::floor(*score) ? 1 : 0;
    small_scores_ += std::abs(*score) < 10 ? 1 : 0;
    if (const int lead = lead_in_pawns(fen); std::abs(lead) >= 2 && *score != 0)
      ++signs_[mover_in_fen(fen).value_or(White)][(lead > 0) == (*score > 0) ? 1 : 0];
  }
}

bool Survey::rows_are_moves() const {
  return last_ && single_moves_ && (repeats_id_ || (rows_ > 1 && last_->layout().has(Column::Ply)));
}

bool Survey::has_questions() const {
  return unsure_dates_ || days_first_ || months_first_ || !fen_columns_.empty() || !score_name_.empty() ||
         (first_ && first_->layout().dialect == &kTable && first_->has(Column::Mate)) || last_;
}

void Survey::settle_scores(FieldNames& names, std::vector<std::string>& doubts) const {
  const auto all_among = [this](std::string_view texts) {
    return score_meaning_.column == Column::Score && score_meaning_.rank > 0 &&
           std::ranges::all_of(score_texts_,
                               [texts](const std::string& text) { return is_among(text, texts); });
  };
  const auto any_among = [this](std::string_view texts) {
    return std::ranges::any_of(score_texts_,
                               [texts](const std::string& text) { return is_among(text, texts); });
  };
  const std::string name = printable(score_name_);
  const bool has_enough = scores_ >= kEnoughRows && score_texts_.size() > 1;
  if (all_among("0 1 0.0 0.5 1.0") && (has_enough || (score_name_ == kBareValue && any_among("0.0 0.5 1.0"))))
    return names.settle(score_name_, first_->layout().has(Column::Result) ? Column::Unknown : Column::Result);
  if (all_among("-1 0 1 -1.0 0.0 1.0") && has_enough) {
    doubts.push_back(
        fmt::format("'{0}' holds only -1, 0 and 1, which may be results for either side, so it is no "
                    "eval; --field cp={0} makes it one",
                    name));
    return names.settle(score_name_, Column::Unknown);
  }
  if (fractions_ > 0 && score_meaning_.column == Column::Score) names.settle(score_name_, Column::Pawns);
  if (fractions_ > 0 && score_meaning_.column == Column::Centipawns && score_meaning_.rank > 0) {
    const bool in_pawns = 2 * small_scores_ > scores_;
    names.settle(score_name_, in_pawns ? Column::Pawns : Column::Centipawns);
    if (in_pawns)
      doubts.push_back(fmt::format("'{0}' is read as pawns; --field cp={0} keeps to its name", name));
  }

  // With White to move, both points of view agree, and show whether material tells anything here.
  const auto [against, with] = signs_[Black];
  if (names.conventions.scores != Viewpoint::Usual || against < 3 || against <= with ||
      signs_[White][0] > signs_[White][1])
    return;
  const bool is_plain = against >= kEnoughRows && against >= 2 * with;
  names.conventions.scores = is_plain ? Viewpoint::OfMover : Viewpoint::Unknown;
  doubts.push_back(
      is_plain ? fmt::format("by the material, '{0}' is for the side to move, and is turned to White's; "
                             "--field for_white={0} leaves it as it is",
                             name)
               : fmt::format("'{0}' may be for the side to move, so it is left out where Black moves; give "
                             "--field for_white={0} or --field for_mover={0}",
                             name));
}

void Survey::name_unread_labels(std::vector<std::string>& doubts) const {
  const Layout& layout = first_->layout();
  const bool has_eval = std::ranges::any_of(layout.meanings, [](const Meaning& meaning) {
    return meaning.column == Column::Evals ||
           (meaning.column >= Column::Score && meaning.column <= Column::Mate);
  });
  if (has_eval || layout.dialect != &kTable || layout.has(Column::Moves) ||
      (first_->fen().empty() && fen_columns_.empty()))
    return;
  const bool has_label = layout.has(Column::BestMove) || layout.has(Column::Result);
  std::vector<std::string> unread;
  for (std::size_t i = 0; i < layout.names.size(); ++i) {
    const std::string& name = layout.names[i];
    if (layout.meanings[i].column == Column::Unknown && !is_like_fen(first_->cells()[i].text) &&
        (!has_label || contains_ignoring_case(name, "eval") || contains_ignoring_case(name, "score") ||
         contains_ignoring_case(name, "cp")))
      unread.push_back(name);
  }
  if (!unread.empty())
    doubts.push_back(
        fmt::format("the positions have no eval, and these columns were not understood: {}; --field "
                    "eval=COLUMN, move=COLUMN or result=COLUMN names them",
                    printable(join(unread, ", "), 200)));
}

void Survey::settle(FieldNames& names, std::vector<std::string>& doubts) const {
  if (!first_) return;
  if (days_first_ || months_first_)
    names.conventions.dates = !months_first_ ? DateOrder::DayFirst
                              : days_first_  ? DateOrder::Mixed
                                             : DateOrder::MonthFirst;
  if (!fen_columns_.empty()) names.settle(fen_columns_.front(), Column::Fen);
  if (fen_columns_.size() > 1)
    doubts.push_back(fmt::format("of several columns of FENs, {} is read; --field fen=COLUMN names another",
                                 excerpt(fen_columns_.front())));
  if (!score_name_.empty()) settle_scores(names, doubts);
  name_unread_labels(doubts);
  names.conventions.row_is_a_move = rows_are_moves();
  if (!rows_are_moves()) return;
  if (!last_->has(Column::Moves)) names.settle(last_->name(Column::BestMove), Column::Moves);
  doubts.emplace_back(
      "the table has one row for each move, and is read as games, without the columns of single moves");
}

}  // namespace plypipe::inline formats
