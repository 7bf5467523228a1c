// chess.com. Its archive has a game's PGN, whose tags say all that matters, and beside it the final position
// as "fen". Time controls are in seconds, and [%timestamp] is the time of a move in tenths. In a daily game
// [%clk] is no clock: in the archive it is a tenth of the time of the move.

#include <algorithm>

#include "base/text.hpp"
#include "formats/dialects/dialect.hpp"
#include "formats/dialects/links.hpp"

namespace plypipe::inline formats {

const Dialect kChessComGames{
    .fits = [](const Layout& layout) { return layout.has_key("pgn") && layout.has_key("rules"); },
    .read = [](const Row& row, GameSink& sink) { kTable.read(row, sink); },
    .own_keys =
        "accuracies last_activity match move_by rated start_time tcn time_class tournament turn uuid "
        "verified"};

// As in /game/live/12, /daily/game/12 and /analysis/game/live/12/review?move=3.
std::string_view id_in_chess_com_link(std::string_view link) {
  const std::size_t site = link.find("chess.com/");
  const std::size_t game = site == std::string_view::npos ? site : link.find("/game/", site);
  if (game == std::string_view::npos) return {};
  link.remove_prefix(game);
  for (const std::string_view part : split(link.substr(0, link.find_first_of("?#")), '/'))
    if (!part.empty() && std::ranges::all_of(part, is_digit)) return part;
  return {};
}

}  // namespace plypipe::inline formats
