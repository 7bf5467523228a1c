#include "formats/row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "chess/notation.hpp"
#include "formats/cells.hpp"
#include "formats/json/record.hpp"
#include "formats/pgn/parser.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

class Row {
 public:
  Row(std::span<const Cell> cells, GameSink& sink) : cells_(cells), sink_(sink), builder_(sink.builder()) {
    bool has_other_names = false;
    for (const Cell& cell : cells) {
      const Column column = cell.meaning.column;
      const Cell*& best = best_[index(column)];
      const bool counts_moves = column == Column::Moves && parse_number<double>(cell.text);
      if (!cell.text.empty() && !counts_moves && (best == nullptr || cell.meaning.rank < best->meaning.rank))
        best = &cell;
      present_[index(column)] = true;
      from_json_ = from_json_ || !cell.json.empty();
      from_lichess_ = from_lichess_ || cell.name.starts_with("players.");
      has_other_names = has_other_names || (column > Column::Ignored && !cell.meaning.own);
    }
    const auto has_key = [cells](std::string_view name) {
      return std::ranges::find(cells, name, &Cell::name) != cells.end();
    };
    from_api_ = from_json_ && (from_lichess_ || (has_key("pgn") && has_key("rules")));
    own_ = from_json_ && has_key("moves") && !from_lichess_ && (has_key("result") || !has_other_names);
    const bool is_position = (has(Column::Fen) || has(Column::Start)) && !has(Column::Moves);
    is_position_ = is_position && (!present(Column::Moves) || present(Column::Score));
    side_ = side_of_player();
  }

  void read() {
    const std::string_view start = has(Column::Start) ? text(Column::Start) : text(Column::Fen);
    // chess.com's `fen` is the final position.
    if (!has(Column::Start) && !start.empty() && has(Column::Moves) && !has(Column::PuzzleId) && !own_) {
      if (read_from({}) && ends_in(start)) return;
      builder_.reset();
    }
    read_from(start);
  }

 private:
  static std::size_t index(Column column) { return static_cast<std::size_t>(column); }
  bool present(Column column) const { return present_[index(column)]; }
  bool has(Column column) const { return best_[index(column)] != nullptr; }
  std::string_view text(Column column) const {
    return has(column) ? best_[index(column)]->text : std::string_view();
  }

  std::optional<Color> side_of_player() const {
    if (has(Column::Color)) return parse_color(text(Column::Color));
    if (has(Column::Player) && equal_ignoring_case(text(Column::Player), text(Column::White))) return White;
    if (has(Column::Player) && equal_ignoring_case(text(Column::Player), text(Column::Black))) return Black;
    return std::nullopt;
  }

  // False if the game has a flaw. A game that the sink drops has none, and no moves.
  bool read_from(std::string_view start) {
    for (const Cell& cell : cells_) read_cell(cell);
    builder_.set_tag("FEN", start);
    read_time_control();
    read_result();
    is_position_ ? read_position() : read_moves();
    if (!builder_.flaw() && !is_position_) note_columns();
    return !builder_.flaw();
  }

  void note_columns() const {
    ColumnsSeen& seen = sink_.columns_seen();
    const bool is_whole_pgn = text(Column::Moves).starts_with("[Event ");
    seen.results = seen.results || is_whole_pgn || has(Column::PuzzleId) || has(Column::Result) ||
                   builder_.game().result != Result::Unknown;
    seen.ratings = seen.ratings || is_whole_pgn || has(Column::WhiteElo) || has(Column::BlackElo) ||
                   (has(Column::Rating) && (side_ || has(Column::PuzzleId)));
    if (!seen.unknown.empty() || (seen.results && seen.ratings)) return;
    for (const Cell& cell : cells_) {
      if (cell.meaning.column != Column::Unknown && cell.meaning.column < Column::Color) continue;
      seen.unknown.push_back(cell.name);
      const int number = parse_rating(cell.text).value_or(0);
      seen.unknown_like_rating = seen.unknown_like_rating || (number >= 400 && number <= 4000);
    }
  }

  bool ends_in(std::string_view fen) const {
    if (dropped_ || text(Column::Moves).starts_with("[Event ")) return true;  // Its own tags give its start.
    const std::string last = to_fen(builder_.position());
    return take_word(fen) == last.substr(0, last.find(' ')) &&
           !builder_.position().same_placement_and_rights(Position());
  }

  void read_cell(const Cell& cell) {
    const bool counts = best_[index(cell.meaning.column)] == &cell;
    // To our own records users add keys, which must come through unless they fill a field.
    const bool is_added = own_ && !cell.meaning.own;
    const bool used =
        is_added ? counts && fills_field(cell.meaning.column) && use(cell) : !counts || use(cell);
    if (!used || cell.meaning.column == Column::Unknown) keep(cell);
  }

  static bool fills_field(Column column) {
    return (column >= Column::Id && column <= Column::Variant) || column == Column::Date ||
           column == Column::Start || (column >= Column::TimeControl && column <= Column::Increment);
  }

  void keep(const Cell& cell) {
    constexpr std::string_view kFlattened = "tags.";  // As pandas flattens ours.
    if (cell.name.starts_with(kFlattened))
      return builder_.set_tag(cell.name.substr(kFlattened.size()), cell.text);
    if (own_ && builder_.detail().tags) builder_.game().other_json += cell.json;
    if (!own_ && !from_api_) builder_.set_tag(trim(plain_ascii(cell.name)), cell.text);
  }

  // False if it means nothing in this row.
  bool use(const Cell& cell) {
    const std::string_view value = cell.text;
    switch (const Column column = cell.meaning.column) {
      case Column::Unknown: return false;
      case Column::Date: set_date("Date", value); return true;
      case Column::UtcDate: set_date("UTCDate", value); return true;
      case Column::WhiteRatingDiff:
      case Column::BlackRatingDiff: {
        const auto change = parse_number<double>(value);
        builder_.set_tag(cell.meaning.tag,
                         change && from_lichess_ ? fmt::format("{:+}", *change) : cell.text);
        return true;
      }
      case Column::WhiteLevel:
      case Column::BlackLevel:
        builder_.set_tag(column == Column::WhiteLevel ? "White" : "Black",
                         fmt::format("lichess AI level {}", parse_number<double>(value).value_or(0)));
        return true;
      case Column::Chess960:
        if (own_ && !is_true(value) && !equal_ignoring_case(value, "false") &&
            parse_number<double>(value) != 0)
          builder_.fail(Fault::Malformed, "\"chess960\" is neither true nor false");
        if (is_true(value)) builder_.set_tag("Variant", "Chess960");
        return true;
      case Column::Tags:
        if (own_ || value.starts_with('{')) read_json_tags(value, builder_);
        return own_ || value.starts_with('{');
      case Column::Rated:
        if (from_lichess_)
          builder_.set_tag(
              "Event", fmt::format("{} {} game", is_true(value) ? "Rated" : "Casual", text(Column::Perf)));
        return from_lichess_;
      case Column::Perf:
      case Column::Speed: return from_lichess_;
      case Column::Color: return side_.has_value();
      case Column::Player:
      case Column::Opponent:
      case Column::Rating:
      case Column::OpponentRating: return use_for_side(column, value);
      case Column::Score:
      case Column::Centipawns:
      case Column::Pawns:
      case Column::Mate:
      case Column::BestMove: return is_position_;
      default:
        if (!cell.meaning.tag.empty()) builder_.set_tag(cell.meaning.tag, value);
        return true;
    }
  }

  bool use_for_side(Column column, std::string_view value) {
    if (has(Column::PuzzleId) && column == Column::Rating) builder_.set_tag("Rating", value);
    if (!side_) return has(Column::PuzzleId) && column == Column::Rating;
    const bool is_white = (side_ == White) == (column == Column::Player || column == Column::Rating);
    const bool is_name = column == Column::Player || column == Column::Opponent;
    if (!has(is_name ? (is_white ? Column::White : Column::Black)
                     : (is_white ? Column::WhiteElo : Column::BlackElo)))
      builder_.set_tag(std::string(is_white ? "White" : "Black") + (is_name ? "" : "Elo"), value);
    return true;
  }

  void set_date(std::string_view tag, std::string_view cell) {
    std::string number(cell);
    std::ranges::replace(number, ',', '.');
    constexpr double kSmallestTimestamp = 1e8;  // Above any YYYYMMDD.
    const double timestamp = parse_number<double>(number).value_or(0);
    builder_.set_tag(tag, timestamp >= kSmallestTimestamp ? date_of_timestamp(timestamp) : cell);
    if (from_lichess_ && timestamp >= kSmallestTimestamp)
      builder_.set_tag("UTCTime", time_of_timestamp(timestamp));
  }

  void read_time_control() {
    const bool in_minutes = has(Column::Minutes) &&
                            (!has(Column::TimeControl) || best_[index(Column::Minutes)]->meaning.rank == 0);
    std::string control(text(in_minutes ? Column::Minutes : Column::TimeControl));
    const auto base = parse_number<double>(control),
               increment = parse_number<double>(text(Column::Increment));
    if (base) control = fmt::format("{}", *base);  // 300.0 becomes 300.
    if (base && increment) control += fmt::format("+{}", *increment);
    if (control.empty() && from_lichess_ && text(Column::Speed) == "correspondence") control += '-';
    if (in_minutes) control = minutes_to_seconds(control);
    const bool is_ours = has(Column::TimeControl) && best_[index(Column::TimeControl)]->meaning.own;
    builder_.set_time_control(control, in_minutes || from_lichess_ || is_ours);
  }

  void read_result() {
    std::optional<Result> result;
    for (const Color side : {Black, White})
      if (const auto outcome =
              parse_outcome_for(side, text(side == White ? Column::WhiteResult : Column::BlackResult)))
        result = outcome;
    const std::string_view cell = text(Column::Result);
    if (!means_unknown(cell) && cell != "-") {
      auto stated = parse_winner(cell);
      if (!stated) stated = parse_result(cell);
      if (!stated && (side_ || is_position_)) stated = parse_outcome_for(side_.value_or(White), cell);
      if (!stated && !result)
        return builder_.fail(Fault::Malformed,
                             excerpt(cell) + (parse_outcome_for(White, cell)
                                                  ? " is not a result without the player's colour; give "
                                                    "--field color=COLUMN, or --field white_result=COLUMN"
                                                  : " is not a result or a winner"));
      if (stated && !result) result = stated;
    }
    if (text(Column::WhiteResult) == "timeout" || text(Column::BlackResult) == "timeout")
      if (!has(Column::Termination)) builder_.set_tag("Termination", "Time forfeit");
    const bool finished = !own_ && apply_lichess_status(text(Column::Status), builder_);
    // In other tables an empty cell, or no column of winners, is no evidence of a draw.
    if (!result && finished &&
        (from_lichess_ || has(Column::Result) ||
         parse_outcome_for(White, text(Column::Status)) == Result::Draw))
      result = Result::Draw;
    if (result) builder_.game().result = *result;
  }

  void read_moves() {
    const bool has_outcome = has(Column::Result) || has(Column::Status) || has(Column::WhiteResult);
    const bool counts_moves = std::ranges::any_of(
        cells_, [](const Cell& cell) { return cell.meaning.column == Column::Moves && !cell.text.empty(); });
    if (!present(Column::Moves))
      builder_.fail(Fault::Malformed,
                    from_lichess_ ? "the record has no \"moves\"; export it with moves=true"
                                  : "the record has no \"moves\"; name their key with --field moves=KEY");
    if (!has(Column::Moves) && counts_moves)
      builder_.fail(Fault::Malformed,
                    "\"moves\" is not text; name the right column with --field moves=COLUMN");
    if (!has(Column::Moves) && !has_outcome && !from_json_)  // Such as a row of totals or units.
      builder_.fail(Fault::Malformed, "the row has neither moves nor a result");

    const std::string_view moves = text(Column::Moves);
    if (!read_embedded_game(is_list(moves) ? words_of_list(moves) : moves, sink_)) {
      dropped_ = !builder_.flaw();
      return;
    }
    read_clock_list(text(Column::Clocks), from_lichess_, builder_);
    read_eval_list(text(Column::Evals), builder_);
    read_json_notes(text(Column::Notes), builder_);
    if (from_lichess_ && has(Column::Analysis))
      builder_.game().evals = read_lichess_analysis(text(Column::Analysis));
    if (has(Column::PuzzleId) && builder_.game().moves.size() < 2)
      builder_.fail(Fault::Malformed, "there is no move to find");
  }

  void read_position() {
    PositionFacts facts{.best_line = std::string(text(Column::BestMove))};
    if (has(Column::Evals)) facts = read_lichess_evals(text(Column::Evals));
    for (const Column column : {Column::Score, Column::Pawns, Column::Centipawns, Column::Mate}) {
      if (!has(column)) continue;
      const std::string cell =
          fmt::format("{}{}", column == Column::Mate ? "#" : "", trim(plain_ascii(text(column))));
      facts.eval = column == Column::Pawns ? parse_pawns_eval(cell) : parse_centipawns_eval(cell);
      if (!facts.eval) builder_.fail(Fault::Malformed, excerpt(cell) + " is not an eval");
      if (column == Column::Score && has_fraction(cell))
        builder_.fail(
            Fault::Malformed,
            excerpt(cell) + " may be in pawns; say which with --field pawns=COLUMN or --field cp=COLUMN");
    }
    std::string_view line = facts.best_line;
    builder_.set_position(facts.eval, take_word(line));
    read_json_notes(text(Column::Notes), builder_);
    sink_.admit();
  }

  std::span<const Cell> cells_;
  GameSink& sink_;
  GameBuilder& builder_;
  std::array<const Cell*, static_cast<std::size_t>(Column::Count)> best_{};
  std::array<bool, static_cast<std::size_t>(Column::Count)> present_{};
  std::optional<Color> side_;  // Of the player whose games the table lists.
  bool from_json_ = false, from_lichess_ = false, dropped_ = false;
  bool from_api_, own_, is_position_;
};

}  // namespace

void read_row(std::span<const Cell> cells, GameSink& sink) { Row(cells, sink).read(); }

}  // namespace plypipe::inline formats
