#include "games/shares.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"

namespace plypipe::inline games {

std::string shares_text(const MoveShares& shares, bool chess960) {
  std::string text;
  for (const auto& [move, share] : shares)
    text += fmt::format("{}{}:{:.3g}", text.empty() ? "" : ",", to_uci(move, chess960), share);
  return text;
}

MoveShares parse_shares(std::string_view text, const Position& position, std::size_t index) {
  MoveShares shares;
  if (text == "-") return shares;
  for (const std::string_view entry : split(text, ',')) {
    const std::size_t colon = entry.find(':');
    const Move move = find_uci_move(position, trim(entry.substr(0, colon)));
    const float share = parse_number<float>(trim(entry.substr(colon + 1))).value_or(-1);
    if (!move || !(share > 0 && share <= 1))
      throw Error(fmt::format("the shares of ply {}: {} is not a legal move and a share above 0, up to 1",
                              index + 1, excerpt(entry)));
    shares.push_back({move, share});
  }
  return shares;
}

void set_move_shares(Game& game, const std::vector<MoveShares>& by_ply) {
  constexpr float kLeastKept = 0.001F;
  for (PlyNote& note : game.notes) note.shares.clear();
  for (std::size_t index = 0; index < by_ply.size(); ++index)
    for (const MoveShare& entry : by_ply[index])
      if (entry.share >= kLeastKept) note_at(game.notes, index).shares.push_back(entry);
  remove_empty(game.notes);
}

std::vector<MoveShares> move_shares_of(const Game& game) {
  std::vector<MoveShares> by_ply;
  for (const PlyNote& note : game.notes) {
    if (note.shares.empty()) continue;
    float total = 0;
    for (const MoveShare& entry : note.shares) total += entry.share;
    by_ply.resize(std::max(game.moves.size(), note.index + 1));
    for (const auto& [move, share] : note.shares) by_ply[note.index].push_back({move, share / total});
  }
  return by_ply;
}

}  // namespace plypipe::inline games
