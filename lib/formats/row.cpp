#include "formats/row.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/dialects/dialect.hpp"

namespace plypipe::inline formats {

Layout::Layout(const std::vector<Cell>& cells, const FieldNames& field_names, bool of_json)
    : conventions(field_names.conventions), is_json(of_json) {
  for (const Cell& cell : cells) names.push_back(cell.name);
  const auto take_meanings = [&](bool surveyed) {
    meanings.clear();
    present = {};
    for (std::size_t i = 0; i < names.size(); ++i) {
      meanings.push_back(cells[i].holds_others ? Meaning{} : field_names.meaning_of(names[i], surveyed));
      present[static_cast<std::size_t>(meanings.back().column)] = true;
    }
  };
  // What the first rows of a file showed says nothing of our own records that may follow them.
  take_meanings(false);
  if (!kOurRecords.fits(*this)) take_meanings(true);
  for (const Dialect* candidate :
       {&kLichessGames, &kOurRecords, &kLichessPuzzles, &kChessComGames, &kLichessEvals, &kMoveRows, &kTable})
    if (dialect == nullptr && candidate->fits(*this)) dialect = candidate;
  keeps_keys = of_json && (has_key("moves") || !dialect->own_keys.empty());
}

bool Layout::has_key(std::string_view name) const { return std::ranges::find(names, name) != names.end(); }

bool Layout::has_name_like(std::string_view name) const {
  return std::ranges::any_of(names,
                             [name](const std::string& own) { return equal_ignoring_case(trim(own), name); });
}

Row::Row(std::shared_ptr<const Layout> layout, std::vector<Cell> cells)
    : layout_(std::move(layout)), cells_(std::move(cells)) {
  places_.fill(cells_.size());
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const Meaning& own = layout_->meanings[i];
    const bool counts_moves = own.column == Column::Moves && parse_number<double>(cells_[i].text);
    if (!cells_[i].text.empty() && !counts_moves && (!has(own.column) || own.rank < meaning(own.column).rank))
      places_[static_cast<std::size_t>(own.column)] = i;
  }
}

bool Row::is_position() const {
  return !fen().empty() && !has(Column::Moves) &&
         (!layout_->has(Column::Moves) || layout_->has(Column::Score) || layout_->has(Column::Pawns));
}

Row Layouts::row_of(std::vector<Cell> cells) {
  constexpr std::size_t kMostLayouts = 64;
  for (const auto& layout : known_)
    if (std::ranges::equal(layout->names, cells, {}, {}, &Cell::name)) return {layout, std::move(cells)};
  if (known_.size() == kMostLayouts) known_.clear();
  known_.push_back(std::make_shared<Layout>(cells, names_, of_json_));
  return {known_.back(), std::move(cells)};
}

}  // namespace plypipe::inline formats
