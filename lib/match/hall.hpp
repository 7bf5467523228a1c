#pragma once

#include <functional>
#include <memory>
#include <string>

#include "match/pairing.hpp"

namespace plypipe::match {

struct FinishedGame {
  std::uint64_t number;
  PlayedGame played;
  std::string record;
};

// Plays many games at once. Each thread walks from board to board, and plays each game on until it waits for
// a model; then the model answers them all together.
class Hall {
 public:
  // Starts the first engines, so that bad settings show here.
  Hall(const Settings& settings, const Openings& openings, const Log& log)
      : settings_(settings),
        openings_(openings),
        log_(log),
        first_(std::make_unique<Pairing>(settings, openings, log)) {}

  struct Plan {
    std::uint64_t games;
    std::function<std::uint64_t(std::uint64_t)> number_of;  // For each of them, from 0.
    GameFormat format;
    unsigned jobs;
  };

  // Delivers the games one at a time and in order. After a failure, other batches still finish their games.
  // Call it once.
  void play(const Plan& plan, const std::function<void(const FinishedGame&)>& deliver);

 private:
  const Settings& settings_;
  const Openings& openings_;
  const Log& log_;
  std::unique_ptr<Pairing> first_;
};

}  // namespace plypipe::match
