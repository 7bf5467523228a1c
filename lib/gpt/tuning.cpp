#include "gpt/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "gpt/prompt.hpp"
#include "gpt/record.hpp"

namespace plypipe::gpt {

void read_tuning_games(const InputOptions& input, const std::vector<std::string>& player,
                       MoveTokenizer& tokenizer, const train::HoldOut& hold_out, const Log& log) {
  const std::size_t first_condition = tokenizer.first_move() - tokenizer.conditions.size();
  std::vector<std::map<tokens::TokenId, std::uint64_t>> counts(tokenizer.conditions.size());
  std::uint64_t set_up = 0;
  const auto encode = [&](const Game& game, std::uint64_t, train::LearnedSides learned) {
    set_up += game.start.is_standard_start() ? 0 : 1;
    if (!game.start.is_standard_start() || game.moves.empty()) return std::string();
    std::vector<tokens::TokenId> ids = prompt(tokenizer, game.moves, {}, &game, game.result);
    for (std::size_t kind = 0; kind < counts.size(); ++kind) ++counts[kind][ids[first_condition + kind]];
    if (tokenizer.special.end) ids.push_back(*tokenizer.special.end);
    return Record::encode(game, ids, tokenizer, learned);
  };

  if (player.empty()) {
    GameReader games(input, {.tags = false, .annotations = false, .shares = true}, log);
    while (const auto game = games.next())
      if (const std::string record = encode(*game, 0, {true, true}); !record.empty())
        hold_out.data.add(hash_of_play(*game), record);
  } else {
    train::read_player_games(input, player, encode, hold_out, log);
  }
  if (set_up > 0) log.note(fmt::format("left out {} games from a set-up position or of Chess960", set_up));
  for (std::size_t kind = 0; kind < counts.size(); ++kind)
    if (!counts[kind].empty())
      tokenizer.conditions[kind] =
          std::ranges::max_element(counts[kind], {}, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace plypipe::gpt
