#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/engine.hpp"
#include "match/referee.hpp"

namespace plypipe::match {

struct PlayerSettings {
  engine::Spec engine;
  std::string name;           // Empty for the engine's own.
  std::optional<int> rating;  // For the records, in place of any UCI_Elo.
  engine::Limits limits;
  std::optional<TimeControl> time_control;
  int lines = 1;            // With more, the move is drawn from so many MultiPV lines,
  double temperature = 50;  // and one that is so many centipawns worse is 1/e as likely.

  bool operator==(const PlayerSettings&) const = default;
};

// An engine as one side of a match. The settings must outlive it.
class Player {
 public:
  Player(const PlayerSettings& settings, std::unique_ptr<engine::Engine> engine);

  const engine::Engine& engine() const { return *engine_; }
  const PlayerSettings& settings() const { return settings_; }
  bool is_built_in() const { return built_in_; }
  // A weakened engine's score is that of its best move, whichever move it plays.
  bool scores_its_moves() const { return !built_in_ && !engine_->is_weakened(); }
  std::optional<int> new_game(std::optional<int> wanted_elo);  // Returns the strength that it took on.
  bool prepare(const engine::Request& request, engine::Batch& batch) {
    return engine_->prepare(request, batch);
  }
  engine::Answer play(const engine::Request& request);  // It has the game's random numbers.

 private:
  const PlayerSettings& settings_;
  std::unique_ptr<engine::Engine> engine_;
  bool built_in_ =
      settings_.engine.model.empty() && engine::built_in_engine(settings_.engine.command) != nullptr;
  std::optional<int> elo_;
};

// How likely a line is beside the best: 1/e for each `temperature` centipawns that it is worse.
double odds_of(engine::MoverScore score, engine::MoverScore best, double temperature);

}  // namespace plypipe::match
