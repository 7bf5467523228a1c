#pragma once

#include <cstdint>
#include <string_view>

#include "io/safetensors.hpp"

namespace plypipe {

// What a model file says that it is. Each kind declares one of these beside its reader and writer.
struct ModelKind {
  std::string_view name;     // Such as "value".
  int version;               // Of the format: what we write, and the newest that we read.
  std::string_view made_by;  // The tool to name to someone who brought another kind.
};

// The entries that every model has: "kind", "version" and "data_hash", the hash of its training data.
// The options that it was trained with go beside them, an entry each, named as on the command line.
Metadata model_metadata(const ModelKind& kind, std::uint64_t data_hash);

// Empty for a file that no tool of ours wrote.
std::string_view kind_of(const Safetensors& file);

// Returns the file's version. Throws Error if it is of another kind, or newer than `kind.version`.
int require_kind(const Safetensors& file, const ModelKind& kind);

}  // namespace plypipe
