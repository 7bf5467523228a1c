#pragma once

#include <string>

#include "base/log.hpp"
#include "sets/plan.hpp"

// A store is a folder of dated sets, with the link `latest` and the set `unfinished`. Whoever calls these
// holds its lock. They throw Error.

namespace plypipe::sets {

// Leaves a plan in `unfinished`: the one that is there if it suits the order, or else a new one.
Manifest begin_set(const std::string& store, const Order& order, const Log& log);

// Checks and counts the games of `unfinished`, gives it a dated name, and only then removes old sets.
void publish_set(const std::string& store, unsigned keep, const Log& log);

void verify_set(const std::string& set, const Log& log);

// Leaves a set's manifest in `remade`, with the shards of an interrupted remake of the same set.
Manifest begin_remake(const std::string& store, const std::string& set);

// Completes `remade`, and throws unless it has the games of the set.
void finish_remake(const std::string& store, const std::string& set, const Log& log);

}  // namespace plypipe::sets
