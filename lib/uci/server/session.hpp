#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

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

using LineSender = std::function<void(const std::string&)>;  // Takes a line without its end.

// An engine with its options and position, carrying out one UCI command at a time.
//
// It adds the options that concern the protocol: Ponder, Move Overhead, UCI_Chess960 and UCI_ShowWDL. GUIs
// set SyzygyPath, Threads and Hash unasked, so it accepts and ignores those that the engine lacks.
class Session {
 public:
  Session(engine::Engine& engine, LineSender send);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // These throw Error, and then change nothing.
  void identify() const;
  void set_option(std::string_view arguments) const;
  void set_position(std::string_view arguments);
  void new_game();
  void bench(std::string_view arguments, engine::SearchControl& control);

  // Returns the `bestmove` line, for the caller to send when it is due. Throws if the engine has failed.
  std::string go(std::string_view arguments, engine::SearchControl& control);

  void say(std::string_view text) const;  // As an `info string`.

 private:
  engine::Engine& engine_;
  LineSender send_;
  engine::OptionTable& options_ = engine_.options();
  History game_;
  int overhead_millis_ = 10;
  bool ponder_ = false, chess960_ = false, show_wdl_ = false;
};

}  // namespace plypipe::uci
