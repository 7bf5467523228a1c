#pragma once

#include <array>
#include <memory>
#include <string>

#include "match/match.hpp"
#include "match/player.hpp"
#include "match/referee.hpp"

namespace plypipe::match {

struct Seat {
  Player* player = nullptr;
  std::optional<TimeControl> time_control;
  std::optional<int> wanted_elo;
};

struct GamePlan {
  std::array<Seat, 2> seats;  // By colour. One player may sit on both.
  History opening;
  Adjudication adjudication;
  std::chrono::milliseconds time_margin{};
};

struct PlayedGame {
  Game game;  // The moves, their evals and clocks, the ratings and the result.
  Ending ending{};
  std::string cause;  // The illegal move, or how the engine failed.
};

// An engine that fails in the middle of the game loses it. One that fails before throws EngineFailure.
PlayedGame play_game(const GamePlan& plan, Random random);

// The two players of one job, who play one game after another.
class Pairing {
 public:
  // Starts the engines. Throws UsageError if the settings do not suit them.
  Pairing(const Settings& settings, const Openings& openings, const Log& log);

  // The finished record of a game, counted from 0. When an engine fails, the game starts again. It is
  // forfeited if every try fails at the same move; any other run of failures throws EngineFailure.
  PlayedGame play(std::uint64_t number);

 private:
  std::unique_ptr<Player> start_player(int side) const;
  PlayedGame play_with_retries(const GamePlan& plan, Random random, std::uint64_t number) const;
  void label(PlayedGame& played, const GamePlan& plan, std::uint64_t number) const;
  Color engine_color(std::uint64_t number) const;

  const Settings& settings_;
  const Openings& openings_;
  const Log& log_;
  std::array<std::shared_ptr<Player>, 2> players_;
  std::array<std::string, 2> names_;
};

}  // namespace plypipe::match
