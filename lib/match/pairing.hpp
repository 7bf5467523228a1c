#pragma once

#include <array>
#include <memory>
#include <string>

#include "match/game.hpp"
#include "match/match.hpp"
#include "match/retry.hpp"

namespace plypipe::match {

// The two players at one board, who play one game after another.
class Pairing {
 public:
  // Starts the engines, but for those that it can share with `neighbour`, a board of the same thread. Throws
  // UsageError if the settings do not suit them.
  Pairing(const Settings& settings, const Openings& openings, const Log& log,
          const Pairing* neighbour = nullptr);
  Pairing(const Pairing&) = delete;
  Pairing& operator=(const Pairing&) = delete;

  // Whether an outside model waits in batches. Those are filled by the games of several threads.
  bool asks_outside() const { return asks_outside_; }
  std::size_t boards_wanted() const;  // How many games should share a batch.

  void begin(std::uint64_t number);  // Counted from 0.
  // As GameInPlay's, with the finished record. When an engine fails, the game starts again. It is forfeited
  // if every try fails at the same move; any other run of failures throws EngineFailure.
  std::optional<PlayedGame> advance(engine::Batch& batch);

 private:
  std::unique_ptr<Player> start_player(int side) const;
  bool waits_in_batches(int side) const;
  bool needs_a_job(int side) const;
  void label(PlayedGame& played) const;
  Color engine_color() const;

  const Settings& settings_;
  const Openings& openings_;
  const Log& log_;
  bool asks_outside_;
  std::array<std::shared_ptr<Player>, 2> players_;
  std::array<std::string, 2> names_;

  std::uint64_t number_ = 0;
  GamePlan plan_;
  Random random_{Seed{}};
  int retries_left_ = 0;
  FailurePlace failures_{0};
  std::optional<GameInPlay> game_;
};

}  // namespace plypipe::match
