#pragma once

#include <optional>
#include <string>

#include "policy/conditions.hpp"
#include "policy/network.hpp"
#include "policy/rater.hpp"
#include "value/network.hpp"

namespace plypipe::policy {

inline constexpr ModelKind kPolicyKind{.name = "policy", .version = 1, .made_by = "policyfit"};

// All that a policy's file holds; see plypipe-policy-model(5).
struct Model {
  Network network;
  ValueNetwork value;  // The one that it learned to glance with.
  Roster roster;
  Conditions own;  // How it plays unless told otherwise.
  std::optional<Rater> rater;
  Metadata metadata;  // How it was trained.
};

// These throw Error. `name_or_path` is as for find_model.
Model load_model(const std::string& name_or_path);
Model read_model(const Safetensors& file);
SafetensorsWriter model_file(const Model& model);

}  // namespace plypipe::policy
