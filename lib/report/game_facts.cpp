#include "report/game_facts.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "games/values.hpp"
#include "stats/elo.hpp"

namespace plypipe::report {
namespace {

// More than the 100 columns that are shown, in Latin, Cyrillic or Chinese.
constexpr std::size_t kNameBytes = 204;

GameFacts::Name name_of(std::string_view text) {
  std::size_t size = std::min(text.size(), kNameBytes);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;  // Whole characters.
  return {hash_bytes(text), text.substr(0, size)};
}

}  // namespace

std::string_view opening_of(const Game& game) {
  std::string_view name = game.tag("Opening");
  const auto ends_family = [](char c) { return c == ':' || c == ',' || c == '|' || c == '#'; };
  name = trim(name.substr(0, std::find_if(name.begin(), name.end(), ends_family) - name.begin()));
  return means_unknown(name) ? game.eco : name;
}

void append_facts(const Game& game, std::string& bytes) {
  GameFacts facts{.elo = {game.white_elo.value_or(0), game.black_elo.value_or(0)},
                  .result = game.result,
                  .speed = speed_of(game.time_control),
                  .ending = ending_of(game),
                  .plies = static_cast<int>(game.moves.size()),
                  .year = parse_number<int>(std::string_view(game.date).substr(0, 4)).value_or(0),
                  .from_start = !game.moves.empty() && game.start.is_standard_start(),
                  .players = {name_of(game.white), name_of(game.black)},
                  .opening = name_of(opening_of(game))};
  if (facts.rated()) facts.expected = score_of_elo(facts.elo[White] - facts.elo[Black]);
  if (facts.from_start) facts.first_move = game.moves.front();
  bytes.append(bytes_of(facts));
  bytes.append(facts.players[White].text).append(facts.players[Black].text).append(facts.opening.text);
}

GameFacts load_facts(std::string_view bytes) {
  auto facts = load<GameFacts>(bytes.data());
  bytes.remove_prefix(sizeof facts);
  for (GameFacts::Name* name : {&facts.players[White], &facts.players[Black], &facts.opening}) {
    name->text = bytes.substr(0, name->text.size());
    bytes.remove_prefix(name->text.size());
  }
  return facts;
}

}  // namespace plypipe::report
