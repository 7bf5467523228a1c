#pragma once

#include <string>

#include "engine/engine.hpp"
#include "io/safetensors.hpp"

namespace plypipe::players {

// Loads a model once, for all the engines that the factory starts. The model is a file, a folder, or the name
// of a shipped one. Throws Error.
engine::Factory open_engine(const engine::Spec& spec);

// A hash of the files that decide how the engine plays.
std::string fingerprint(const engine::Spec& spec);

// An engine for each kind of model. The manual lists their UCI options.
engine::Factory open_value(const Safetensors& file);   // Plays by alpha-beta search.
engine::Factory open_policy(const Safetensors& file);  // Plays the moves that it expects of a person.
engine::Factory open_gpt(const std::string& folder);   // Plays the moves that it predicts, without a search.

// The same for the models that an engine's arguments and options name, as folders, shipped names or after
// an equals sign. Empty if there are none.
std::string fingerprint_of_named_files(const engine::Spec& spec);

}  // namespace plypipe::players
