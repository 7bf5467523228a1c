#pragma once

#include <array>
#include <string>

#include "base/log.hpp"
#include "engine/engine.hpp"
#include "io/safetensors.hpp"

namespace plypipe::players {

// Loads a model, or starts its program, once for all the engines that the factory makes. Throws Error.
engine::Factory open_engine(const engine::Spec& spec, const Log& log = Log::silent());
// The same for the two sides of a match, which share a model if both name it.
std::array<engine::Factory, 2> open_engines(const engine::Spec& first, const engine::Spec& second,
                                            const Log& log);

// Hashes of the files that decide how an engine plays.
std::string fingerprint(const engine::Spec& spec);  // Of its program or model.
// Of the models that its arguments and options name, as folders, shipped names or after an equals sign; and
// of the helper of any GPT-2. These two are empty if there is none.
std::string fingerprint_of_named_files(const engine::Spec& spec);
std::string fingerprint_of_helper(const engine::Spec& spec);

// The shipped policy that scores a GPT-2's moves, and moves where that cannot.
inline constexpr const char* kGptHelper = "human";

// The engines of the kinds of model other than a policy, which is a Human. The manual lists their UCI
// options.
engine::Factory open_value(const Safetensors& file);  // Plays by alpha-beta search.
engine::Factory open_gpt(const std::string& folder);
engine::Factory open_outside(std::shared_ptr<engine::Evaluator> model);  // Nothing else moves for it.

}  // namespace plypipe::players
