#include "match/pairing.hpp"

#include <fmt/core.h>

#include "io/encoding.hpp"
#include "match/retry.hpp"

namespace plypipe::match {

Pairing::Pairing(const Settings& settings, const Openings& openings, const Log& log)
    : settings_(settings), openings_(openings), log_(log) {
  // One process for both colours halves the cost of start-up and of `ucinewgame`, and the memory.
  const bool shared = !settings.two_sided && !settings.elo_range;
  players_[0] = start_player(0);
  players_[1] = shared ? players_[0] : start_player(1);
  for (const int side : {0, 1}) {
    const std::string& given = settings.players[side].name;
    append_utf8(names_[side], given.empty() ? players_[side]->engine().name() : given);
  }
  if (settings.two_sided && names_[0] == names_[1]) names_[1] += " (opponent)";
}

std::unique_ptr<Player> Pairing::start_player(int side) const {
  return with_retries(settings_.retries, "at the start", log_, [&] {
    auto player = std::make_unique<Player>(settings_.players[side], settings_.engines[side]());
    // A range that the engine lacks must show now, not in the one game that draws its end.
    if (const auto& range = settings_.elo_range)
      for (const int elo : {range->least, range->most}) player->new_game(elo);
    return player;
  });
}

Color Pairing::engine_color(std::uint64_t number) const {
  return settings_.two_sided && number % 2 == 1 ? Black : White;
}

PlayedGame Pairing::play(std::uint64_t number) {
  Random random(settings_.seed, number);
  GamePlan plan{.opening = openings_.opening(settings_.paired ? number / 2 : number),
                .adjudication = settings_.adjudication,
                .time_margin = settings_.time_margin};
  for (const int side : {0, 1}) {
    Seat& seat = plan.seats[engine_color(number) ^ side];
    seat = {players_[side].get(), settings_.players[side].time_control};
    if (const auto& range = settings_.elo_range)
      seat.wanted_elo = range->least + static_cast<int>(random.below(range->most - range->least + 1));
  }
  PlayedGame played = play_with_retries(plan, random, number);
  label(played, plan, number);
  return played;
}

PlayedGame Pairing::play_with_retries(const GamePlan& plan, Random random, std::uint64_t number) const {
  FailurePlace place(settings_.retries);
  return with_retries(settings_.retries, fmt::format("game {}", number + 1), log_, [&] {
    PlayedGame played = play_game(plan, random);
    if (played.ending == Ending::Abandoned && !place.is_certain_after(played.game.moves.size()))
      throw engine::EngineFailure(played.cause);
    return played;
  });
}

void Pairing::label(PlayedGame& played, const GamePlan& plan, std::uint64_t number) const {
  const auto seed = static_cast<std::uint64_t>(settings_.seed);
  const Color engine = engine_color(number);
  Game& game = played.game;
  game.id = fmt::format("{}-{}", seed, number + 1);
  game.white = names_[engine == White ? 0 : 1];
  game.black = names_[engine == White ? 1 : 0];
  game.termination = words_for(played.ending).termination;
  game.tags = {{"Event", fmt::format("selfplay {}", seed)},
               {"Round", settings_.paired ? fmt::format("{}.{}", number / 2 + 1, number % 2 + 1)
                                          : std::to_string(number + 1)},
               {"OpeningPlies", std::to_string(plan.opening.moves.size())},
               {"Ending", std::string(words_for(played.ending).name)}};
  if (settings_.two_sided) game.tags.push_back({"EngineColor", engine == White ? "white" : "black"});
  if (played.ending == Ending::IllegalMove) game.tags.push_back({"IllegalMove", played.cause});

  const auto &white = plan.seats[White].time_control, &black = plan.seats[Black].time_control;
  if (white == black) {
    if (white) game.time_control = white->text();
    return;
  }
  if (white) game.tags.push_back({"WhiteTimeControl", white->text()});
  if (black) game.tags.push_back({"BlackTimeControl", black->text()});
}

}  // namespace plypipe::match
