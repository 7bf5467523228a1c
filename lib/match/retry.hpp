#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/log.hpp"
#include "uci/child_process.hpp"

namespace plypipe {

// Calls `attempt` again after each EngineFailure, up to `retries` times, and then lets the failure through.
template <class Attempt>
auto with_retries(int retries, std::string_view what, const Log& log, const Attempt& attempt) {
  for (;; --retries) {
    try {
      return attempt();
    } catch (const EngineFailure& failure) {
      if (retries == 0) throw EngineFailure(what, failure.what());
      log.note(std::string(what) + ": " + failure.what() + "; trying again");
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

}  // namespace plypipe
