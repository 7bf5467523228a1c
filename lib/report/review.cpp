#include "report/review.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"

namespace plypipe::report {
namespace {

std::vector<Move> read_line(Position position, std::string_view words) {
  constexpr std::size_t kLongest = 8;  // A search is far less sure of the later moves.
  std::vector<Move> moves;
  for (const std::string_view word : split_words(words)) {
    if (moves.size() == kLongest) break;
    if (!moves.emplace_back(find_move(position, word))) throw Error(excerpt(word) + " is not a legal move");
    position.play(moves.back());
  }
  return moves;
}

std::optional<double> points_for(Color side, std::string_view result) {
  if (result == "1/2-1/2") return 0.5;
  if (result != "1-0" && result != "0-1") return std::nullopt;
  return (result == "1-0") == (side == White) ? 1 : 0;
}

}  // namespace

bool Review::is_of_one_player() const {
  return std::ranges::all_of(games, [this](const ReviewedGame& game) {
    return !game.player.empty() && equal_ignoring_case(game.player, games.front().player);
  });
}

std::string cell_if_any(const TsvReader& table, std::string_view name) {
  const auto column = table.find(name);
  return std::string(column ? table.text(*column) : "");
}

Review read_review(TsvReader& table) {
  const auto text = [&table](std::string_view name) { return cell_if_any(table, name); };
  const auto number = [&table](std::string_view name) {
    const auto column = table.find(name);
    return column ? table.number_if_known<double>(*column) : std::nullopt;
  };
  Review review;
  std::string id;
  std::array<std::optional<std::size_t>, 2> game_of_side;
  for (int last_ply = 0; table.next();) {
    const int ply = table.number<int>(table.column("ply"));
    if (text("id") != id || ply <= last_ply) game_of_side = {};
    id = text("id");
    last_ply = ply;
    const Color side = text("side") == "black" ? Black : White;
    if (!game_of_side[side]) {
      game_of_side[side] = review.games.size();
      review.games.push_back({text("player"), text("opponent"), text("date"), text("link"), text("opening"),
                              side, points_for(side, text("result")), number("game_accuracy"),
                              number("peer_elo")});
    }
    if (!number("loss") || !number("expected_loss")) continue;
    ReviewedMove move{*game_of_side[side],
                      text("phase"),
                      text("judgment"),
                      number("clock"),
                      *number("loss"),
                      *number("expected_loss"),
                      number("chance").value_or(0),
                      number("chance_above").value_or(0)};
    try {
      if (!move.judgment.empty() && !text("fen").empty()) {
        move.position = parse_fen(text("fen"));
        move.played = read_line(move.position, text("played_line"));
        move.better = read_line(move.position, text("line"));
      }
    } catch (const Error& error) {
      throw Error(table.where(), error.what());
    }
    review.moves.push_back(std::move(move));
  }
  std::ranges::stable_sort(review.moves, {}, &ReviewedMove::game);
  return review;
}

}  // namespace plypipe::report
