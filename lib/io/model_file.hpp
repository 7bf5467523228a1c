#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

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

// What `--model` names.
struct ModelRef {
  enum class Kind {
    File,     // One that says what it is.
    Gpt,      // A Hugging Face folder.
    Outside,  // A program.
  };

  Kind kind;
  std::string path;                // Of the file or folder; or the program's command line.
  std::vector<std::string> files;  // All that decide its answers, as far as we can know them.
};

inline constexpr std::string_view kOutsidePrefix = "exec:";
// All that a GPT-2's folder may hold. Only transformers reads the last.
inline constexpr std::array kGptFiles{"/config.json", "/model.safetensors", "/tokenizer.json", "/vocab.json",
                                      "/tokenizer_config.json"};

// Reads no model. A bare name such as "value" is a shipped model, unless a file or a GPT-2's folder of that
// name is at hand. Those are in pipelines/models/ of the checkout that holds the running program, or in
// PREFIX/share/plypipe/pipelines/models/ for a program in PREFIX/bin. Throws Error if there is none.
ModelRef resolve_model(const std::string& text);
// "gpt", "outside", or what the file says that it is. Throws Error if there is no model.
std::string read_kind(const ModelRef& model);
// Whether it names a file, a GPT-2, a shipped model or a program.
bool is_model_name(const std::string& text);

std::string shipped_model(const std::string& name);  // Its path; empty if none has that name.

}  // namespace plypipe::inline io
