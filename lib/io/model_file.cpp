#include "io/model_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/command.hpp"
#include "io/file.hpp"

namespace plypipe::inline io {
namespace {

namespace fs = std::filesystem;

// Empty if the program has been moved away from its models.
fs::path shipped_folder() {
  fs::path folder = own_folder();
  fs::path installed = folder.parent_path() / "share/plypipe/pipelines/models";
  if (is_folder(installed)) return installed;
  for (; folder.has_relative_path(); folder = folder.parent_path())
    if (is_folder(folder / "pipelines/models")) return folder / "pipelines/models";
  return {};
}

bool is_gpt_folder(const std::string& path) { return io::exists(path + "/config.json"); }

ModelRef model_at(const std::string& path) {
  const std::size_t name = path.rfind('/') + 1;
  const std::string above = name == 0 ? "." : path.substr(0, name - 1);
  const bool is_gpt_weights = path.substr(name) == "model.safetensors" && is_gpt_folder(above) &&
                              (io::exists(above + "/tokenizer.json") || io::exists(above + "/vocab.json"));
  if (!is_gpt_weights && !is_folder(path)) return {ModelRef::Kind::File, path, {path}};
  ModelRef model{ModelRef::Kind::Gpt, is_gpt_weights ? above : path};
  for (const char* file : std::span(kGptFiles).first(kGptFiles.size() - 1))
    if (io::exists(model.path + file)) model.files.push_back(model.path + file);
  return model;
}

ModelRef outside_model(const std::string& command) {
  ModelRef model{ModelRef::Kind::Outside, command};
  std::ranges::copy_if(locate_command(command, "program"), std::back_inserter(model.files), is_file);
  return model;
}

}  // namespace

Metadata model_metadata(const ModelKind& kind, std::uint64_t data_hash) {
  return {{"kind", std::string(kind.name)},
          {"version", std::to_string(kind.version)},
          {"data_hash", fmt::format("{:016x}", data_hash)}};
}

std::string_view kind_of(const Safetensors& file) {
  const auto found = file.metadata().find("kind");
  return found == file.metadata().end() ? std::string_view() : found->second;
}

std::string describe_kind(const Safetensors& file) {
  return kind_of(file).empty() ? "no plypipe model" : "a model of kind " + excerpt(kind_of(file));
}

int require_kind(const Safetensors& file, const ModelKind& kind) {
  if (kind_of(file) != kind.name) {
    throw Error(file.name(), fmt::format("holds {}; this needs one of kind {}, which {} makes",
                                         describe_kind(file), excerpt(kind.name), kind.made_by));
  }
  const auto version = static_cast<int>(file.integer("version", 1, std::numeric_limits<int>::max()));
  if (version > kind.version)
    throw Error(file.name(), fmt::format("has format version {}, and this plypipe reads up to {}; upgrade it",
                                         version, kind.version));
  return version;
}

std::string shipped_model(const std::string& name) {
  const fs::path folder = shipped_folder();
  if (folder.empty() || name.empty() || name.find_first_of("/.") != std::string::npos) return {};
  for (const fs::path& path : {folder / (name + ".safetensors"), folder / name})
    if (io::exists(path)) return path;
  return {};
}

std::string read_kind(const ModelRef& model) {
  if (model.kind == ModelRef::Kind::Outside) return "outside";
  if (model.kind == ModelRef::Kind::Gpt) {
    if (!is_gpt_folder(model.path))
      throw Error(model.path, "is not a GPT-2 model, which is a folder with a config.json");
    return std::string(kGptKind.name);
  }
  const Safetensors file = Safetensors::open(model.path);
  if (kind_of(file).empty()) throw Error(file.name(), "holds " + describe_kind(file));
  return std::string(kind_of(file));
}

bool is_model_name(const std::string& text) {
  return text.starts_with(kOutsidePrefix) || is_file(text) || is_gpt_folder(text) ||
         !shipped_model(text).empty();
}

ModelRef resolve_model(const std::string& text) {
  if (text.starts_with(kOutsidePrefix)) return outside_model(text.substr(kOutsidePrefix.size()));
  const bool is_name = text.find_first_of("/.") == std::string::npos;
  if (!is_name || is_file(text) || is_gpt_folder(text)) return model_at(text);
  // Before any other folder at hand, which may well be a run of the pipeline of that name.
  if (const std::string shipped = shipped_model(text); !shipped.empty()) return model_at(shipped);
  if (io::exists(text)) return model_at(text);
  const fs::path folder = shipped_folder();
  throw Error(text, folder.empty() ? "no such file, and no folder of shipped models is near this program"
                                   : "no such file, and no shipped model of that name in " + folder.string());
}

}  // namespace plypipe::inline io
