#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/log.hpp"
#include "engine/engine.hpp"

namespace plypipe::match {

// Notes that `what` is tried again, or throws if no retry is left.
inline void spend_retry(int& retries, std::string_view what, const Log& log,
                        const engine::EngineFailure& failure) {
  if (retries-- == 0) throw engine::EngineFailure(what, failure.what());
  log.note(std::string(what) + ": " + failure.what() + "; trying again");
}

// Calls `attempt` again after each EngineFailure, up to `retries` times, and then lets the failure through.
template <class Attempt>
auto with_retries(int retries, std::string_view what, const Log& log, const Attempt& attempt) {
  for (;;) {
    try {
      return attempt();
    } catch (const engine::EngineFailure& failure) {
      spend_retry(retries, what, log, failure);
    }
  }
}

// A failure that comes at the same ply in every try belongs to the game, and may go into the output.
// Any other is bad luck, which must never change the output.
class FailurePlace {
 public:
  explicit FailurePlace(int retries) : retries_(retries) {}

  // Counts a failure, and says whether all tries have now failed there.
  bool is_certain_after(std::size_t ply) {
    failures_ = ply == ply_ ? failures_ + 1 : 1;
    ply_ = ply;
    return failures_ > retries_;
  }

 private:
  int retries_, failures_ = 0;
  std::size_t ply_ = 0;
};

// Tells a game that breaks an engine from an engine that is broken. The records of failed games are held
// back until a game succeeds, so that a run which stops leaves none behind.
class FailureStreak {
 public:
  static constexpr std::size_t kLongest = 3;

  explicit FailureStreak(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  void succeeded(std::string_view record) {
    any_succeeded_ = true;
    release();
    write_(record);
  }

  void failed(std::string_view record, std::string_view cause) {
    held_.emplace_back(record);
    cause_ = cause;
    if (held_.size() == kLongest) throw Error(cause_, "stopping, as it fails in game after game");
  }

  void finish() {
    if (!held_.empty() && !any_succeeded_) throw Error(cause_, "stopping, as it failed in every game");
    release();
  }

  void assume_success() { any_succeeded_ = true; }  // In an earlier part of the run.

 private:
  void release() {
    for (const std::string& record : held_) write_(record);
    held_.clear();
  }

  std::function<void(std::string_view)> write_;
  std::vector<std::string> held_;
  std::string cause_;
  bool any_succeeded_ = false;
};

}  // namespace plypipe::match
