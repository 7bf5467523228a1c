// Tables that people have put together, whose columns are known by their names.

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/cells.hpp"
#include "formats/dialects/dialect.hpp"
#include "formats/json/record.hpp"
#include "formats/pgn/parser.hpp"
#include "games/time_control.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

// Of the player whose games the table lists.
std::optional<Color> side_of_player(const Row& row) {
  if (row.has(Column::Color)) return parse_color(row.text(Column::Color));
  for (const Color side : {White, Black})
    if (row.has(Column::Player) &&
        equal_ignoring_case(row.text(Column::Player),
                            row.text(side == White ? Column::White : Column::Black)))
      return side;
  return std::nullopt;
}

// Beside a position, a rating is the mover's, unless it stands alone under a name that a puzzle's could have.
std::optional<Color> side_of_rating(const Row& row) {
  if (const auto side = side_of_player(row)) return side;
  const bool may_be_difficulty =
      !row.layout().has(Column::OpponentRating) &&
      (!row.has(Column::Rating) || equal_ignoring_case(row.name(Column::Rating), "rating") ||
       equal_ignoring_case(row.name(Column::Rating), "elo"));
  return row.is_position() && !may_be_difficulty ? mover_in_fen(row.fen()) : std::nullopt;
}

bool read_for_side(const Row& row, Column column, GameBuilder& builder) {
  const auto side = side_of_rating(row);
  if (!side) return false;
  const bool is_white = (side == White) == (column == Column::Player || column == Column::Rating);
  const bool is_name = column == Column::Player || column == Column::Opponent;
  if (!row.has(is_name ? (is_white ? Column::White : Column::Black)
                       : (is_white ? Column::WhiteElo : Column::BlackElo)))
    builder.set_tag(std::string(is_white ? "White" : "Black") + (is_name ? "" : "Elo"), row.text(column));
  return true;
}

bool is_field(const Row& row, Column column) {
  return column < Column::Color ||
         (column >= Column::Score && column <= Column::BestMove && row.is_position());
}

// False if it means nothing in this row.
bool read_field(const Row& row, Column column, GameBuilder& builder) {
  const std::string_view value = row.text(column);
  switch (column) {
    case Column::Date:
    case Column::UtcDate: {
      const auto timestamp = parse_timestamp(value);
      builder.set_tag(column == Column::Date ? "Date" : "UTCDate",
                      timestamp ? date_of_timestamp(*timestamp) : value);
      return true;
    }
    case Column::Chess960:
      if (is_true(value)) builder.set_tag("Variant", "Chess960");
      return true;
    case Column::Tags:
      if (value.starts_with('{')) read_json_tags(value, builder);
      return value.starts_with('{');
    case Column::UserKeys: return !row.layout().is_json && read_user_keys(value, builder);
    case Column::Color: return side_of_player(row).has_value();
    case Column::Player:
    case Column::Opponent:
    case Column::Rating:
    case Column::OpponentRating: return read_for_side(row, column, builder);
    default:
      if (!row.meaning(column).tag.empty()) builder.set_tag(row.meaning(column).tag, value);
      return is_field(row, column);
  }
}

void pass_through(const Layout& layout, const Cell& cell, GameBuilder& builder) {
  constexpr std::string_view kFlattened = "tags.";  // As pandas flattens ours.
  if (cell.name.starts_with(kFlattened))
    return builder.set_tag(cell.name.substr(kFlattened.size()), cell.text);
  if (!layout.keeps_keys) return builder.set_tag(trim(plain_ascii(cell.name)), cell.text);
  if (cell.json.empty()) return;
  if (is_among(cell.name, layout.dialect->own_keys))
    return builder.lose("not every key of a site's records was kept");
  builder.take_id_from(tag_key(cell.name), cell.text);
  if (builder.detail().tags) builder.game().other_json += cell.json;
}

std::optional<Eval> eval_of_position(const Row& row, GameBuilder& builder) {
  std::optional<Eval> eval;
  for (const Column column : {Column::Score, Column::Pawns, Column::Centipawns, Column::Mate}) {
    if (!row.has(column)) continue;
    const auto number = number_in(row.text(column));
    const std::string cell = fmt::format(
        "{}{}", column == Column::Mate ? "#" : "",
        number ? fmt::format("{:.6f}", *number) : std::string(trim(plain_ascii(row.text(column)))));
    eval = column == Column::Pawns ? parse_pawns_eval(cell) : parse_centipawns_eval(cell);
    if (!eval) builder.fail(Fault::Malformed, excerpt(row.text(column)) + " is not an eval");
    const bool unit_is_sure =
        column == Column::Pawns || (column == Column::Centipawns && row.meaning(column).rank == 0);
    if (!unit_is_sure && has_fraction(cell))
      builder.fail(Fault::Malformed,
                   excerpt(row.text(column)) +
                       " may be in pawns; say which with --field pawns=COLUMN or --field cp=COLUMN");
  }
  return eval;
}

void read_table_row(const Row& row, GameSink& sink) {
  GameBuilder& builder = sink.builder();
  read_fields(row, builder);
  read_time_control(row, builder);
  const std::string_view status = row.text(Column::Status);
  const bool has_result = read_result(row, builder), finished = read_lichess_status(status, builder);
  // An empty cell, or no column of winners, is no evidence of a draw.
  if (!has_result && finished &&
      (row.has(Column::Result) || parse_outcome_for(White, status) == Result::Draw))
    builder.game().result = Result::Draw;
  read_game_or_position(row, sink);
}

}  // namespace

const Dialect kTable{.fits = [](const Layout&) { return true; }, .read = read_table_row};

void read_fields(const Row& row, GameBuilder& builder, bool (*is_read)(const Row&, std::size_t)) {
  for (std::size_t i = 0; i < row.cells().size(); ++i) {
    const Cell& cell = row.cells()[i];
    const Column column = row.layout().meanings[i].column;
    const bool is_known = column != Column::Unknown && (is_read == nullptr || is_read(row, i));
    if (is_known && !row.counts(i) && is_field(row, column)) {
      if (column != Column::Ignored && row.has(column) && !cell.text.empty() && cell.text != row.text(column))
        builder.lose("of two columns with one meaning, only one was kept");
    } else if (!is_known || !row.counts(i) || !read_field(row, column, builder)) {
      pass_through(row.layout(), cell, builder);
    }
  }
}

void read_time_control(const Row& row, GameBuilder& builder, bool surely_seconds) {
  const bool in_minutes =
      row.has(Column::Minutes) && (!row.has(Column::TimeControl) || row.meaning(Column::Minutes).rank == 0);
  std::string control(row.text(in_minutes ? Column::Minutes : Column::TimeControl));
  const auto base = parse_number<double>(control),
             increment = parse_number<double>(row.text(Column::Increment));
  if (base) control = fmt::format("{}", *base);  // 300.0 becomes 300.
  if (base && increment) control += fmt::format("+{}", *increment);
  if (const std::string seconds = in_minutes ? minutes_to_seconds(control) : ""; !seconds.empty())
    control = seconds;
  const bool is_ours = row.has(Column::TimeControl) && row.meaning(Column::TimeControl).own;
  builder.set_time_control(control, surely_seconds || in_minutes || is_ours);
}

bool read_result(const Row& row, GameBuilder& builder) {
  const std::string_view white = row.text(Column::WhiteResult), black = row.text(Column::BlackResult);
  if ((white == "timeout" || black == "timeout") && !row.has(Column::Termination))
    builder.set_tag("Termination", "Time forfeit");
  const std::string_view cell = trim(row.text(Column::Result));
  std::optional<Result> result = parse_outcome_for(White, white);
  if (!result) result = parse_outcome_for(Black, black);
  if (!result && !means_unknown(cell) && cell != "-") {
    result = parse_winner(cell);
    if (!result) result = parse_result(cell);
    const auto side = side_of_player(row);
    if (!result && (side || row.is_position())) result = parse_outcome_for(side.value_or(White), cell);
    if (!result)
      builder.fail(Fault::Malformed,
                   excerpt(cell) + (parse_outcome_for(White, cell)
                                        ? " is not a result without the player's colour; give "
                                          "--field color=COLUMN, or --field white_result=COLUMN"
                                        : " is not a result or a winner"));
  }
  if (result) builder.game().result = *result;
  return result.has_value();
}

bool read_moves(const Row& row, GameSink& sink, std::string_view moves) {
  GameBuilder& builder = sink.builder();
  const Layout& layout = row.layout();
  if (moves.empty()) {
    if (!layout.has(Column::Moves))
      builder.fail(Fault::Malformed, "the record has no \"moves\"; name their key with --field moves=KEY");
    for (std::size_t i = 0; i < row.cells().size(); ++i)
      if (layout.meanings[i].column == Column::Moves && !row.cells()[i].text.empty())
        builder.fail(Fault::Malformed,
                     "\"moves\" is not text; name the right column with --field moves=COLUMN");
    // Such as a row of totals or units.
    if (!layout.is_json && !row.has(Column::Result) && !row.has(Column::Status) &&
        !row.has(Column::WhiteResult))
      builder.fail(Fault::Malformed, "the row has neither moves nor a result");
  }
  if (!read_embedded_game(is_list(moves) ? words_of_list(moves) : moves, sink)) return false;
  read_clock_list(row.text(Column::Clocks), layout.dialect == &kLichessGames, builder);
  read_eval_list(row.text(Column::Evals), builder);
  read_json_notes(row.text(Column::Notes), builder);
  return true;
}

void read_position(const Row& row, GameSink& sink) {
  GameBuilder& builder = sink.builder();
  PositionFacts facts{.best_line = std::string(row.text(Column::BestMove))};
  if (row.has(Column::Evals)) facts = read_lichess_evals(row.text(Column::Evals));
  if (const auto eval = eval_of_position(row, builder)) {
    const Layout& layout = row.layout();
    facts.eval = for_white(*eval, mover_in_fen(row.fen()).value_or(White),
                           layout.dialect == &kOurRecords ? Viewpoint::OfWhite : layout.conventions.scores);
    if (!facts.eval) builder.lose("an eval was left out");
  }
  std::string_view line = facts.best_line;
  builder.set_position(facts.eval, take_word(line));
  read_json_notes(row.text(Column::Notes), builder);
  sink.admit();
}

void read_game_or_position(const Row& row, GameSink& sink) {
  row.is_position() ? read_position(row, sink) : void(read_moves(row, sink, row.text(Column::Moves)));
}

}  // namespace plypipe::inline formats
