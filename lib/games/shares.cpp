#include "games/shares.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"

namespace plypipe::inline games {
namespace {

MoveShares parse_shares(std::string_view word, const Position& position, std::size_t ply) {
  MoveShares shares;
  if (word == "-") return shares;
  float total = 0;
  for (const std::string_view entry : split(word, ',')) {
    const std::size_t colon = entry.find(':');
    const Move move = find_uci_move(position, entry.substr(0, colon));
    const float share = parse_number<float>(entry.substr(colon + 1)).value_or(-1);
    if (!move || !(share > 0 && share <= 1))
      throw Error(fmt::format("{}, ply {}: {} is not a legal move and a share above 0, up to 1", kSharesTag,
                              ply + 1, excerpt(entry)));
    shares.push_back({move, share});
    total += share;
  }
  for (MoveShare& entry : shares) entry.share /= total;
  return shares;
}

}  // namespace

void set_move_shares(Game& game, const std::vector<MoveShares>& by_ply) {
  constexpr float kLeastWritten = 0.001F;
  std::string text;
  for (const MoveShares& shares : by_ply) {
    const std::size_t start = text.size();
    for (const auto& [move, share] : shares)
      if (share >= kLeastWritten)
        text += fmt::format("{}:{:.3g},", to_uci(move, game.start.chess960()), share);
    if (text.size() == start) text += "-,";
    text.back() = ' ';
  }
  std::erase_if(game.tags, [](const Tag& tag) { return tag.name == kSharesTag; });
  if (!text.empty()) game.tags.push_back({std::string(kSharesTag), std::string(trim(text))});
}

std::vector<MoveShares> move_shares_of(const Game& game) {
  const auto words = split_words(game.tag(kSharesTag));
  if (!words.empty() && words.size() != game.moves.size())
    throw Error(fmt::format("{} has {} entries for {} plies", kSharesTag, words.size(), game.moves.size()));
  std::vector<MoveShares> by_ply;
  Position position = game.start;
  for (std::size_t ply = 0; ply < words.size(); position.play(game.moves[ply++]))
    by_ply.push_back(parse_shares(words[ply], position, ply));
  return by_ply;
}

}  // namespace plypipe::inline games
