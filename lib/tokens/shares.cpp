#include "tokens/shares.hpp"

#include <algorithm>
#include <cmath>

#include "base/bytes.hpp"
#include "games/shares.hpp"

namespace plypipe::tokens {

void append_with_shares(std::string& out, std::span<const TokenId> ids, std::size_t first_move,
                        const Game& game, const SpellMove& spell) {
  const std::vector<MoveShares> by_ply = move_shares_of(game);
  Position position = game.start;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (i >= first_move && i - first_move < std::min(by_ply.size(), game.moves.size())) {
      for (const auto& [move, share] : by_ply[i - first_move])
        if (const auto id = spell(position, move))
          out +=
              bytes_of(IdWithShare{*id, static_cast<std::uint16_t>(std::ceil(share * IdWithShare::kWhole))});
      position.play(game.moves[i - first_move]);
    }
    out += bytes_of(IdWithShare{ids[i], 0});
  }
}

}  // namespace plypipe::tokens
