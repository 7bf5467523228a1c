#pragma once

#include <string>

#include "engine/engine.hpp"

namespace plypipe::players {

// Loads a model once, for all the engines that the factory starts. The model is a file, a folder, or the name
// of a shipped one. Throws Error.
engine::Factory open_engine(const engine::Spec& spec);

// A hash of the files that decide how the engine plays.
std::string fingerprint(const engine::Spec& spec);

}  // namespace plypipe::players
