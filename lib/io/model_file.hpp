#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/safetensors.hpp"

namespace plypipe::inline io {

// What a model file says that it is. Its version then chooses the features and the shape of its network.
struct ModelKind {
  std::string_view name;     // Such as "value".
  int version;               // The newest. All earlier ones are still read.
  std::string_view made_by;  // The tool to name to someone who brought another kind.
};

inline constexpr ModelKind kKnnKind{"knn", 1, "knnfit"};
inline constexpr ModelKind kValueKind{"value", 2, "valuefit"};
inline constexpr ModelKind kPolicyKind{"policy", 2, "policyfit"};
inline constexpr ModelKind kGptKind{"gpt", 1, "gptfit"};
inline constexpr ModelKind kCheckpointKind{"checkpoint", 1, "an interrupted trainer"};

// The entries that every model has: "kind", "version" and "data_hash", the hash of its training data.
// The options that it was trained with go beside them, an entry each, named as on the command line.
Metadata model_metadata(const ModelKind& kind, std::uint64_t data_hash);

// Empty for a file that no tool of ours wrote.
std::string_view kind_of(const Safetensors& file);

std::string describe_kind(const Safetensors& file);  // For a message.

// Returns the file's version. Throws Error if it is of another kind, or newer than `kind.version`.
int require_kind(const Safetensors& file, const ModelKind& kind);

// The path that `--model` means. A bare name such as "value" is a shipped model, unless a file of that name
// is at hand. Those are in pipelines/models/ of the checkout that holds the running program, or in
// PREFIX/share/plypipe/pipelines/models/ for a program in PREFIX/bin. Throws Error if there is none.
std::string find_model(const std::string& path_or_name);

std::string shipped_model(const std::string& name);  // Its path; empty if none has that name.

}  // namespace plypipe::inline io
