#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "uci/child_process.hpp"
#include "uci/core_sharing.hpp"
#include "uci/listed_option.hpp"
#include "uci/search_report.hpp"
#include "uci/served_engine.hpp"

namespace plypipe {

struct OptionSetting {
  std::string name, value;

  bool operator==(const OptionSetting&) const = default;
};

struct EngineSetup {
  std::string command = "stockfish";
  std::vector<OptionSetting> options;
  // How long an answer may take, beyond any time that the search was given.
  std::chrono::milliseconds timeout = std::chrono::seconds(60);

  bool operator==(const EngineSetup&) const = default;
};

// The first limit reached ends a search.
struct SearchLimits {
  std::optional<std::uint64_t> nodes;
  std::optional<int> depth;
  std::optional<std::chrono::milliseconds> move_time;

  bool any() const { return nodes || depth || move_time; }
  bool operator==(const SearchLimits&) const = default;
};

// Both clocks, by colour.
struct ClockReading {
  std::array<std::chrono::milliseconds, 2> left{}, increment{};
  std::optional<int> moves_to_go;
  std::chrono::milliseconds margin{};  // How far the mover may overstep.
};

// Drives any UCI engine. Unless told otherwise, the engine gets one thread, no pondering and no book of
// its own, and UCI_Elo brings UCI_LimitStrength with it.
//
// After an EngineFailure the process is gone, and the next call starts another with the same options.
class EngineClient {
 public:
  // Starts the engine. Throws UsageError for an option that it does not list or a value out of range,
  // Error if there is no such program, and EngineFailure if it does not speak UCI.
  explicit EngineClient(EngineSetup setup);
  EngineClient(const EngineClient&) = delete;
  EngineClient& operator=(const EngineClient&) = delete;
  ~EngineClient();

  const std::string& name() const { return name_; }
  const ListedOption* listed(std::string_view option) const;  // Null if it is not. Ignores case.
  void set(std::string_view option, std::string_view value);  // Takes effect before the next search.
  // Whether UCI_Elo or Skill Level makes it play, by chance, other moves than those it scores.
  bool is_weakened() const;

  // Ends a process whose answers make no sense, and throws EngineFailure with the cause.
  [[noreturn]] void give_up(std::string_view cause);

  // Makes the engine forget earlier searches, so that what follows is repeatable.
  void new_game();
  // The position must have a legal move, and there must be a clock or a limit above 0. The move that
  // comes back is not checked. Throws EngineTimeout when the clock or the timeout has run out.
  SearchReport search(const GameSoFar& game, const SearchLimits& limits,
                      const std::optional<ClockReading>& clocks = std::nullopt);

 private:
  template <class Talk>
  auto guarded(const Talk& talk);
  void start();
  void synchronise();
  SearchReport ask(Deadline deadline);
  void set_if_listed(std::string_view option, std::string_view value);
  std::string_view value_of(std::string_view option) const;
  Deadline soon() const { return Deadline::clock::now() + setup_.timeout; }

  EngineSetup setup_;
  std::vector<std::string> words_;
  std::unique_ptr<ChildProcess> process_;
  std::string name_;
  std::vector<ListedOption> listed_;
  std::vector<OptionSetting> settings_;  // Checked, and in the engine's spelling.
  std::string unsent_;                   // Commands that must be followed by `isready`.
  std::string request_;                  // The `position` and `go` of the search in hand.
  bool chess960_ = false;
  bool many_threads_ = false;
  CoreSharing core_sharing_;
};

}  // namespace plypipe
