#pragma once

#include <cstdint>
#include <string>

#include "engine/engine.hpp"

namespace plypipe::uci {

inline constexpr int kBenchDepth = 12;

struct BenchResult {
  std::uint64_t nodes = 0;  // The signature: any change to the search or the network moves it.
  double seconds = 0;

  std::string summary() const;  // "N nodes M nps", which engine testing frameworks read.
};

// Searches a fixed set of positions to a fixed depth, each as a new game, until done or `stop` is set.
BenchResult run_bench(engine::Engine& engine, int depth, engine::SearchControl& control);

}  // namespace plypipe::uci
