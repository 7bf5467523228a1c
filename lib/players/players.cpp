#include "players/players.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "base/text.hpp"
#include "io/command.hpp"
#include "io/file.hpp"
#include "io/model_file.hpp"
#include "outside/evaluator.hpp"
#include "players/human.hpp"
#include "uci/client/client.hpp"

namespace plypipe::players {
namespace {

engine::Factory open_model(const engine::Spec& spec) {
  const ModelRef model = resolve_model(spec.model);
  if (model.kind == ModelRef::Kind::Gpt) return open_gpt(model.path);
  if (model.kind == ModelRef::Kind::Outside)
    return open_outside(outside::open(model.path, spec.batch, spec.timeout));
  const Safetensors file = Safetensors::open(model.path);
  if (kind_of(file) == kValueKind.name) return open_value(file);
  if (kind_of(file) == kPolicyKind.name) return [human = Human(file)] { return human.player(); };
  throw Error(file.name(),
              fmt::format("holds {}; this needs one that plays, which valuefit, policyfit or gptfit makes",
                          describe_kind(file)));
}

// Only the first engine's remarks on its options are logged.
engine::Factory with_options(engine::Factory start, std::vector<engine::OptionSetting> options,
                             const Log& log) {
  return [start = std::move(start), options = std::move(options), log,
          started = std::make_shared<std::atomic_flag>()] {
    std::unique_ptr<engine::Engine> engine = start();
    if (!started->test_and_set())
      engine->options().remark = [log](const std::string& text) { log.note(text); };
    for (const auto& [name, value] : options) engine->set_option(name, value);
    return engine;
  };
}

std::uint64_t hash_model(const ModelRef& model) {
  std::uint64_t hash = 0;
  for (const std::string& file : model.files) hash = hash_file(file, hash);
  return hash;
}

// Those that a program is given, but for files that are words of its command, which count as part of it.
std::vector<ModelRef> named_models(const engine::Spec& spec) {
  if (!spec.model.empty() || engine::built_in_engine(spec.command)) return {};
  std::vector<std::string> words = locate_command(spec.command, "engine");
  if (words.front().ends_with("/modeluci") && words.size() == 1) words.emplace_back("value");
  for (const engine::OptionSetting& option : spec.options)
    if (!contains_ignoring_case(option.name, "log")) words.push_back('=' + option.value);
  std::vector<ModelRef> models;
  for (const std::string& word : std::span(words).subspan(1)) {
    const std::string text = word.starts_with(kOutsidePrefix) ? word : word.substr(word.find('=') + 1);
    if (!is_file(word) && is_model_name(text)) models.push_back(resolve_model(text));
  }
  return models;
}

}  // namespace

engine::Factory open_engine(const engine::Spec& spec, const Log& log) {
  if (!spec.model.empty()) return with_options(open_model(spec), spec.options, log);
  if (!engine::built_in_engine(spec.command)) return [spec] { return uci::start_client(spec); };
  return with_options([name = spec.command] { return engine::built_in_engine(name); }, spec.options, log);
}

std::array<engine::Factory, 2> open_engines(const engine::Spec& first, const engine::Spec& second,
                                            const Log& log) {
  if (first.model.empty() || first.model != second.model)
    return {open_engine(first, log), open_engine(second, log)};
  const engine::Factory start = open_model(first), own = with_options(start, first.options, log);
  return {own, first.options == second.options ? own : with_options(start, second.options, log)};
}

std::string fingerprint(const engine::Spec& spec) {
  if (spec.model.empty() && engine::built_in_engine(spec.command)) return "none";
  return fmt::format("{:016x}", spec.model.empty()
                                    ? hash_command_files(locate_command(spec.command, "engine"))
                                    : hash_model(resolve_model(spec.model)));
}

std::string fingerprint_of_named_files(const engine::Spec& spec) {
  std::uint64_t hash = 0;
  for (const ModelRef& model : named_models(spec)) hash = scramble(hash) + hash_model(model);
  return hash == 0 ? "" : fmt::format("{:016x}", hash);
}

std::string fingerprint_of_helper(const engine::Spec& spec) {
  const std::vector<ModelRef> models =
      spec.model.empty() ? named_models(spec) : std::vector{resolve_model(spec.model)};
  if (std::ranges::count(models, ModelRef::Kind::Gpt, &ModelRef::kind) == 0) return {};
  const std::string helper = shipped_model(kGptHelper);
  return helper.empty() ? "none" : fmt::format("{:016x}", hash_file(helper, 0));
}

}  // namespace plypipe::players
