#include "io/model_kind.hpp"

#include <fmt/core.h>

#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe {

Metadata model_metadata(const ModelKind& kind, std::uint64_t data_hash) {
  return {{"kind", std::string(kind.name)},
          {"version", std::to_string(kind.version)},
          {"data_hash", fmt::format("{:016x}", data_hash)}};
}

std::string_view kind_of(const Safetensors& file) {
  const auto found = file.metadata().find("kind");
  return found == file.metadata().end() ? std::string_view() : found->second;
}

int require_kind(const Safetensors& file, const ModelKind& kind) {
  if (const std::string_view found = kind_of(file); found != kind.name) {
    const std::string what = found.empty() ? "no plypipe model" : "a model of kind " + excerpt(found);
    throw Error(file.name(), fmt::format("holds {}; this needs one of kind {}, which {} makes", what,
                                         excerpt(kind.name), kind.made_by));
  }
  const auto version = static_cast<int>(file.integer("version", 1, std::numeric_limits<int>::max()));
  if (version > kind.version)
    throw Error(file.name(), fmt::format("has format version {}, and this plypipe reads up to {}; upgrade it",
                                         version, kind.version));
  return version;
}

}  // namespace plypipe
