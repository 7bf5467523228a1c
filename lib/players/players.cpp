#include "players/players.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "gpt/folder.hpp"
#include "io/file.hpp"
#include "io/model_file.hpp"
#include "uci/client/client.hpp"
#include "uci/client/command.hpp"

namespace plypipe::players {
namespace {

struct PlayableKind {
  ModelKind kind;
  engine::Factory (*open)(const Safetensors&);
};

constexpr std::array kPlayableKinds{PlayableKind{kValueKind, open_value},
                                    PlayableKind{kPolicyKind, open_policy}};

engine::Factory open_model(const std::string& path) {
  if (const auto folder = gpt::gpt_folder_of(path)) return open_gpt(*folder);
  const Safetensors file = Safetensors::open(path);
  for (const auto& [kind, open] : kPlayableKinds)
    if (kind.name == kind_of(file)) return open(file);
  throw Error(file.name(),
              fmt::format("holds {}; this needs one that plays, which valuefit, policyfit or gptfit makes",
                          describe_kind(file)));
}

std::uint64_t hash_model(const std::string& path) {
  const auto folder = gpt::gpt_folder_of(path);
  if (!folder) return hash_file(path, 0);
  std::uint64_t hash = 0;
  for (const char* name : {"/config.json", "/model.safetensors", "/tokenizer.json", "/vocab.json"})
    hash = hash_file(*folder + name, hash);
  return hash;
}

}  // namespace

engine::Factory open_engine(const engine::Spec& spec) {
  engine::Factory start = [name = spec.command] { return engine::built_in_engine(name); };
  if (!spec.model.empty()) {
    start = open_model(find_model(spec.model));
  } else if (!start()) {
    return [spec] { return uci::start_client(spec); };
  }
  return [start, options = spec.options] {
    std::unique_ptr<engine::Engine> engine = start();
    for (const auto& [name, value] : options) engine->set_option(name, value);
    return engine;
  };
}

std::string fingerprint(const engine::Spec& spec) {
  if (spec.model.empty() && engine::built_in_engine(spec.command)) return "none";
  return fmt::format("{:016x}", spec.model.empty() ? uci::hash_engine_files(spec.command)
                                                   : hash_model(find_model(spec.model)));
}

std::string fingerprint_of_named_files(const engine::Spec& spec) {
  if (!spec.model.empty() || engine::built_in_engine(spec.command)) return {};
  std::vector<std::string> words = uci::locate_engine(spec.command);
  if (words.front().ends_with("/modeluci") && words.size() == 1) words.emplace_back("value");
  for (const engine::OptionSetting& option : spec.options)
    if (!contains_ignoring_case(option.name, "log")) words.push_back('=' + option.value);
  std::uint64_t hash = 0;
  for (const std::string& word : std::span(words).subspan(1)) {
    if (is_file(word)) continue;  // Those count as part of the program.
    std::string path = word.substr(word.find('=') + 1);
    if (const std::string shipped = shipped_model(path); !is_file(path) && !shipped.empty()) path = shipped;
    if (is_file(path) || exists(path + "/config.json")) hash = scramble(hash) + hash_model(path);
  }
  return hash == 0 ? "" : fmt::format("{:016x}", hash);
}

}  // namespace plypipe::players
