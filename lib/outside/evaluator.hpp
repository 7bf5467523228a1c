#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "engine/evaluator.hpp"

namespace plypipe::outside {

// A program may take this many timeouts to start, as it has weights to load.
inline constexpr int kTimeoutsToStart = 30;

// Starts a program that serves a model as plypipe-wire(5) says, and waits until it is ready. `timeout` is for
// each answer. Any failure is a plain Error, which ends the program and comes again with every later call.
std::shared_ptr<engine::Evaluator> open(const std::string& command, std::size_t batch,
                                        std::chrono::milliseconds timeout);

}  // namespace plypipe::outside
