#include "match/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/mcts.hpp"
#include "io/encoding.hpp"
#include "io/model_file.hpp"

namespace plypipe::match {
namespace {

// Time spent waiting for other games would count against it.
bool is_timed(const PlayerSettings& player) { return player.time_control || player.limits.move_time; }

bool is_outside(const PlayerSettings& player) { return player.engine.model.starts_with(kOutsidePrefix); }

bool batches_outside(const PlayerSettings& player) { return is_outside(player) && !is_timed(player); }

}  // namespace

Pairing::Pairing(const Settings& settings, const Openings& openings, const Log& log, const Pairing* neighbour)
    : settings_(settings),
      openings_(openings),
      log_(log),
      asks_outside_(std::ranges::any_of(settings.players, batches_outside)) {
  // One process for both colours halves the cost of start-up and of `ucinewgame`, and the memory.
  const bool plays_itself = !settings.two_sided && !settings.elo_range;
  for (const int side : {0, 1}) {
    if (side == 1 && plays_itself) {
      players_[side] = players_[0];
    } else {
      players_[side] = neighbour != nullptr && neighbour->needs_a_job(side) ? neighbour->players_[side]
                                                                            : start_player(side);
    }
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

bool Pairing::waits_in_batches(int side) const {
  const PlayerSettings& player = settings_.players[side];
  return asks_outside_ ? batches_outside(player)
                       : !is_timed(player) && players_[side]->engine().batch_size() > 1;
}

// A program or a search is too large to have one for each of many boards.
bool Pairing::needs_a_job(int side) const {
  const Player& player = *players_[side];
  return !is_outside(player.settings()) && !player.is_built_in() && player.engine().batch_size() == 1;
}

// Only for an outside model is it worth making such an engine forget between its moves.
std::size_t Pairing::boards_wanted() const {
  constexpr std::uint64_t kMostNodesInMemory = 4'000'000;
  std::size_t wanted = 1;
  for (const int side : {0, 1}) {
    const Player& player = *players_[side];
    if (!asks_outside_ && (needs_a_job(side) || is_timed(player.settings()))) return 1;
    if (!waits_in_batches(side)) continue;
    const std::size_t batch = asks_outside_ ? player.settings().engine.batch : player.engine().batch_size();
    const bool searches = player.engine().options().value_of("Search") == "true";
    const std::uint64_t nodes = searches ? engine::Mcts::visit_limit(player.settings().limits) : 1;
    wanted = std::max(wanted, std::min<std::size_t>(batch, kMostNodesInMemory / nodes));
  }
  return wanted;
}

Color Pairing::engine_color() const { return settings_.two_sided && number_ % 2 == 1 ? Black : White; }

void Pairing::begin(std::uint64_t number) {
  number_ = number;
  random_ = Random(settings_.seed, number);
  plan_ = {.opening = openings_.opening(settings_.paired ? number / 2 : number),
           .adjudication = settings_.adjudication,
           .time_margin = settings_.time_margin};
  for (const int side : {0, 1}) {
    Seat& seat = plan_.seats[engine_color() ^ side];
    seat = {.player = players_[side].get(),
            .time_control = settings_.players[side].time_control,
            .waits_in_batches = waits_in_batches(side),
            .forgets = asks_outside_ && needs_a_job(side)};
    if (const auto& range = settings_.elo_range)
      seat.wanted_elo = range->least + static_cast<int>(random_.below(range->most - range->least + 1));
  }
  retries_left_ = settings_.retries;
  failures_ = FailurePlace(settings_.retries);
}

std::optional<PlayedGame> Pairing::advance(engine::Batch& batch) {
  for (;;) {
    try {
      if (!game_) game_.emplace(plan_, random_);
      std::optional<PlayedGame> played = game_->advance(batch);
      if (!played) return std::nullopt;
      game_.reset();
      if (played->ending == Ending::Abandoned && !failures_.is_certain_after(played->game.moves.size()))
        throw engine::EngineFailure(played->cause);
      label(*played);
      return played;
    } catch (const engine::EngineFailure& failure) {
      spend_retry(retries_left_, fmt::format("game {}", number_ + 1), log_, failure);
    }
  }
}

void Pairing::label(PlayedGame& played) const {
  const auto seed = static_cast<std::uint64_t>(settings_.seed);
  const Color engine = engine_color();
  Game& game = played.game;
  game.id = fmt::format("{}-{}", seed, number_ + 1);
  game.white = names_[engine == White ? 0 : 1];
  game.black = names_[engine == White ? 1 : 0];
  game.termination = words_for(played.ending).termination;
  game.tags = {{"Event", fmt::format("selfplay {}", seed)},
               {"Round", settings_.paired ? fmt::format("{}.{}", number_ / 2 + 1, number_ % 2 + 1)
                                          : std::to_string(number_ + 1)},
               {"OpeningPlies", std::to_string(plan_.opening.moves.size())},
               {"Ending", std::string(words_for(played.ending).name)}};
  if (settings_.two_sided) game.tags.push_back({"EngineColor", engine == White ? "white" : "black"});
  if (played.ending == Ending::IllegalMove) game.tags.push_back({"IllegalMove", played.cause});
  for (const Color color : {White, Black}) {
    if (const auto& rating = settings_.players[color == engine ? 0 : 1].rating)
      (color == White ? game.white_elo : game.black_elo) = rating;
    if (const auto& other = played.stand_ins[color])
      game.tags.push_back({color == White ? "WhiteFallback" : "BlackFallback",
                           fmt::format("{} from ply {}", other->name, other->first_ply)});
  }

  const auto &white = plan_.seats[White].time_control, &black = plan_.seats[Black].time_control;
  if (white == black) {
    if (white) game.time_control = white->text();
    return;
  }
  if (white) game.tags.push_back({"WhiteTimeControl", white->text()});
  if (black) game.tags.push_back({"BlackTimeControl", black->text()});
}

}  // namespace plypipe::match
