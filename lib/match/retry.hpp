#pragma once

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

}  // namespace plypipe
