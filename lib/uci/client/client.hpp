#pragma once

#include <memory>

#include "engine/engine.hpp"

namespace plypipe::uci {

// Starts another program and drives it over UCI. Unless the options say otherwise, it gets one thread, no
// pondering and no book of its own. Throws UsageError for an option that it does not list or a value out of
// range, Error if there is no such program, and EngineFailure if it does not speak UCI.
//
// A search throws EngineTimeout when the clock or the timeout has run out. After any EngineFailure the
// process is gone, and the next call starts another with the same options.
std::unique_ptr<engine::Engine> start_client(const engine::Spec& spec);

}  // namespace plypipe::uci
