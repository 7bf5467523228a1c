// Our own records, as people leave them after jq or pandas: see plypipe-games(5).

#include <algorithm>

#include "base/text.hpp"
#include "chess/notation.hpp"
#include "formats/cells.hpp"
#include "formats/dialects/dialect.hpp"

namespace plypipe::inline formats {
namespace {

// A record without "result" is still ours, unless it has other names for how the game went and for whom, or
// beside a FEN, which may then be the final position.
bool fits_our_records(const Layout& layout) {
  constexpr std::array kTelling{Column::Result, Column::WhiteResult, Column::BlackResult, Column::Status,
                                Column::Color,  Column::Player,      Column::PuzzleId};
  const auto is_foreign = [&](const Meaning& meaning) {
    return !meaning.own &&
           (layout.has(Column::Fen) ? meaning.column > Column::Ignored && meaning.column < Column::Ply
                                    : std::ranges::count(kTelling, meaning.column) > 0);
  };
  return layout.is_json && layout.has_key("moves") &&
         (layout.has_key("result") || std::ranges::none_of(layout.meanings, is_foreign));
}

// The keys that users add come through, unless they fill a field that is empty.
bool is_ours_or_fills_a_field(const Row& row, std::size_t cell) {
  const Meaning& meaning = row.layout().meanings[cell];
  const Column column = meaning.column;
  const bool is_field = (column >= Column::Id && column <= Column::Variant) || column == Column::Date ||
                        column == Column::Start ||
                        (column >= Column::TimeControl && column <= Column::Increment);
  return meaning.own || (is_field && row.counts(cell));
}

void read_our_record(const Row& row, GameSink& sink) {
  GameBuilder& builder = sink.builder();
  const std::string_view chess960 = row.text(Column::Chess960);
  if (is_true(chess960) && row.fen().empty()) builder.set_tag("FEN", to_fen(Position()));
  if (!chess960.empty() && !is_true(chess960) && !equal_ignoring_case(chess960, "false") &&
      parse_number<double>(chess960) != 0)
    builder.fail(Fault::Malformed, "\"chess960\" is neither true nor false");
  if (row.has(Column::Tags) && row.meaning(Column::Tags).own && !row.text(Column::Tags).starts_with('{'))
    builder.fail(Fault::Malformed, "\"tags\" is not an object");
  read_fields(row, builder, is_ours_or_fills_a_field);
  read_time_control(row, builder);
  read_result(row, builder);
  read_game_or_position(row, sink);
}

}  // namespace

const Dialect kOurRecords{.fits = fits_our_records, .read = read_our_record, .fen_is_start = true};

}  // namespace plypipe::inline formats
