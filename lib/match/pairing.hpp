#pragma once

#include <array>
#include <memory>

#include "match/game.hpp"
#include "match/settings.hpp"

namespace plypipe::match {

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
