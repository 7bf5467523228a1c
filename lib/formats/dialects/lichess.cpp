// Lichess. Its evals are for White, its time controls in seconds, and the clocks of its API in centiseconds.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/cells.hpp"
#include "formats/dialects/dialect.hpp"
#include "formats/dialects/links.hpp"
#include "formats/json/record.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

struct Status {
  std::string_view name, termination;
  bool finished;
};

// The terminations are those of its own PGN.
constexpr std::array<Status, 15> kStatuses{{
    {"created", "Unterminated", false},
    {"started", "Unterminated", false},
    {"aborted", "Abandoned", false},
    {"nostart", "Abandoned", false},
    {"unknownfinish", "", false},
    {"cheat", "Rules infraction", true},
    {"timeout", "Time forfeit", true},
    {"outoftime", "Time forfeit", true},
    {"out of time", "Time forfeit", true},
    {"mate", "Normal", true},
    {"resign", "Normal", true},
    {"stalemate", "Normal", true},
    {"draw", "Normal", true},
    {"insufficientmaterialclaim", "Normal", true},
    {"variantend", "Normal", true},
}};

bool fits_lichess_games(const Layout& layout) {
  return std::ranges::any_of(layout.names,
                             [](const std::string& name) { return name.starts_with("players."); });
}

// The tags that its PGN would have.
void add_lichess_tags(const Row& row, GameBuilder& builder) {
  if (row.has(Column::Rated))
    builder.set_tag("Event", fmt::format("{} {} game", is_true(row.text(Column::Rated)) ? "Rated" : "Casual",
                                         row.text(Column::Perf)));
  if (const auto timestamp = parse_timestamp(row.text(Column::Date)))
    builder.set_tag("UTCTime", time_of_timestamp(*timestamp));
}

void read_lichess_game(const Row& row, GameSink& sink) {
  GameBuilder& builder = sink.builder();
  add_lichess_tags(row, builder);
  read_fields(row, builder);
  for (const Column column : {Column::WhiteRatingDiff, Column::BlackRatingDiff})
    if (const auto change = parse_number<double>(row.text(column)))
      builder.set_tag(row.meaning(column).tag, fmt::format("{:+}", *change));
  for (const Column column : {Column::WhiteLevel, Column::BlackLevel})
    if (const auto level = parse_number<double>(row.text(column)))
      builder.set_tag(column == Column::WhiteLevel ? "White" : "Black",
                      fmt::format("lichess AI level {}", *level));
  if (row.text(Column::Speed) == "correspondence") builder.set_time_control("-", true);
  read_time_control(row, builder, true);
  const bool has_winner = read_result(row, builder);
  if (read_lichess_status(row.text(Column::Status), builder) && !has_winner)
    builder.game().result = Result::Draw;
  if (!row.layout().has(Column::Moves))
    builder.fail(Fault::Malformed, "the record has no \"moves\"; export it with moves=true");
  if (read_moves(row, sink, row.text(Column::Moves)) && row.has(Column::Analysis))
    builder.game().evals = read_lichess_analysis(row.text(Column::Analysis));
}

// A puzzle starts before the opponent's move. The API has the whole game up to there, and then the solution.
void read_lichess_puzzle(const Row& row, GameSink& sink) {
  GameBuilder& builder = sink.builder();
  // Its rating is no player's, and has one name in every layout.
  std::vector<Cell> cells = row.cells();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (row.layout().meanings[i].column == Column::Rating) cells[i] = {.name = cells[i].name};
    if (cells[i].name == "puzzle.themes")
      cells[i] = {.name = "Themes", .text = join(split_words(words_of_list(cells[i].text)), " ")};
  }
  builder.set_tag("Rating", row.text(Column::Rating));
  read_fields(row.with_cells(std::move(cells)), builder);
  read_result(row, builder);
  if (row.is_position()) return read_position(row, sink);

  const std::string_view given = row.text(Column::Moves);
  const std::string solution = words_of_list(row.text(Column::Solution));
  if (!read_moves(row, sink, solution.empty() ? std::string(given) : fmt::format("{} {}", given, solution)))
    return;
  Game& game = builder.game();
  const std::size_t plies =
      row.layout().has(Column::Solution) ? split_words(solution).size() + 1 : game.moves.size();
  if (plies < 2 || plies > game.moves.size())
    return builder.fail(Fault::Malformed, "there is no move to find");
  const auto first = game.moves.end() - static_cast<std::ptrdiff_t>(plies);
  std::for_each(game.moves.begin(), first, [&game](Move move) { game.start.play(move); });
  game.moves.erase(game.moves.begin(), first);
}

// Its evals as a flat table have a row for each line of each search, the best line first.
Row first_of_deepest(std::span<const Row> rows) {
  return std::ranges::max(rows, {}, [](const Row& row) { return number_in(row.text(Column::Depth)); });
}

}  // namespace

const Dialect kLichessGames{
    .fits = fits_lichess_games,
    .read = read_lichess_game,
    .own_keys =
        "arenaTour bookmarked clock daysPerTurn division fullId import lastFen lastMove lastMoveAt opening "
        "perf players rated source speed swiss swissTour tournament"};

const Dialect kLichessPuzzles{.fits = [](const Layout& layout) { return layout.has(Column::PuzzleId); },
                              .read = read_lichess_puzzle,
                              .fen_is_start = true};

const Dialect kLichessEvals{
    .fits =
        [](const Layout& layout) {
          return layout.has(Column::Fen) && layout.has(Column::Depth) && layout.has_name_like("line") &&
                 !layout.has(Column::Moves);
        },
    .read =
        [](const Row& row, GameSink& sink) {
          sink.builder().lose("only the best line of a position was kept");
          kTable.read(row, sink);
        },
    .goes_on = [](const Row& last,
                  const Row& next) { return plain_ascii(last.fen()) == plain_ascii(next.fen()); },
    .merge = first_of_deepest};

bool read_lichess_status(std::string_view status, GameBuilder& builder) {
  builder.set_tag("Status", status);
  for (const Status& known : kStatuses) {
    if (!equal_ignoring_case(status, known.name)) continue;
    builder.set_tag("Termination", known.termination);
    return known.finished;
  }
  return false;
}

// An id has eight characters, and four more in a player's own link. A side or a ply may follow.
std::string_view id_in_lichess_link(std::string_view link) {
  constexpr std::string_view kSite = "lichess.org/";
  constexpr std::array<std::string_view, 6> kPages{"analysis", "training", "practice",
                                                   "streamer", "insights", "tutorial"};
  const std::size_t site = link.starts_with("https://lichess.org/") ? 8 : link.find(kSite);
  if (site == std::string_view::npos) return {};
  link.remove_prefix(site + kSite.size());
  if (link.size() > 8) {
    for (const std::string_view prefix : {"embed/", "game/", "export/"})
      if (link.starts_with(prefix)) link.remove_prefix(prefix.size());
    link = link.substr(0, link.find_first_of("/?#."));
  }
  return (link.size() == 8 || link.size() == 12) && !find_name(kPages, link) ? link.substr(0, 8)
                                                                             : std::string_view();
}

}  // namespace plypipe::inline formats
