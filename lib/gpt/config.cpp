#include "gpt/config.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/json_text.hpp"

namespace plypipe {
namespace {

// transformers leaves out some keys that have its default value, so each reader takes that default.
class Keys {
 public:
  Keys(simdjson::dom::object root, std::string_view place) : root_(root), place_(place) {}

  template <class T>
  T get(std::string_view key, T fallback) const {
    simdjson::dom::element value;
    if (root_[key].get(value) != simdjson::SUCCESS || value.is_null()) return fallback;
    if (value.get(fallback) != simdjson::SUCCESS) refuse(key, "has a value of the wrong type");
    return fallback;
  }

  std::size_t size(std::string_view key, std::uint64_t fallback, std::size_t most) const {
    const std::uint64_t value = get(key, fallback);
    if (value < 1 || value > most) refuse(key, fmt::format("is {}, not from 1 to {}", value, most));
    return value;
  }

  std::optional<std::uint64_t> id(std::string_view key) const {
    std::uint64_t value = 0;
    return root_[key].get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
  }

  void require(std::string_view key, bool usual) const {
    if (get(key, usual) != usual) refuse(key, fmt::format("must be {}, as in a plain GPT-2", usual));
  }

  [[noreturn]] void refuse(std::string_view key, std::string_view cause) const {
    throw Error(place_, fmt::format("{} {}", key, cause));
  }

 private:
  simdjson::dom::object root_;
  std::string_view place_;
};

void require_plain_gpt2(const Keys& keys) {
  if (const auto type = keys.get<std::string_view>("model_type", ""); type != "gpt2")
    keys.refuse("model_type", fmt::format("is {}, not gpt2", excerpt(type)));
  // Three spellings of one formula.
  const auto activation = keys.get<std::string_view>("activation_function", "gelu_new");
  if (activation != "gelu_new" && activation != "gelu_fast" && activation != "gelu_pytorch_tanh")
    keys.refuse("activation_function", fmt::format("is {}, not gelu_new", excerpt(activation)));
  keys.require("scale_attn_weights", true);
  keys.require("scale_attn_by_inverse_layer_idx", false);
  keys.require("add_cross_attention", false);
}

}  // namespace

std::size_t GptConfig::weight_count() const {
  const std::size_t block = 4 * width * width + 2 * width * inner_width() + 9 * width + inner_width();
  return layers * block + ((tied ? 1 : 2) * vocabulary + context + 2) * width;
}

GptConfigFile parse_gpt_config(std::string_view json, std::string_view place) {
  simdjson::dom::parser parser;
  simdjson::dom::object root;
  if (json.empty() || parser.parse(json.data(), json.size()).get(root) != simdjson::SUCCESS)
    throw Error(place, "is not a JSON object");
  const Keys keys(root, place);
  require_plain_gpt2(keys);

  GptConfig config{.layers = keys.size("n_layer", 12, GptConfig::kMostLayers),
                   .width = keys.size("n_embd", 768, GptConfig::kWidest),
                   .heads = keys.size("n_head", 12, GptConfig::kWidest),
                   .context = keys.size("n_positions", 1024, GptConfig::kLongestContext),
                   .vocabulary = keys.size("vocab_size", 50'257, 1 << 16),
                   .epsilon = static_cast<float>(keys.get("layer_norm_epsilon", 1e-5)),
                   .tied = keys.get("tie_word_embeddings", true)};
  config.inner = keys.size("n_inner", config.inner_width(), 4 * GptConfig::kWidest);
  if (config.width % config.heads != 0) keys.refuse("n_embd", "is not a multiple of n_head");
  if (!(config.epsilon > 0 && config.epsilon < 1))
    keys.refuse("layer_norm_epsilon", "is not between 0 and 1");
  return {config, keys.id("bos_token_id"), keys.id("eos_token_id"),
          std::string(keys.get<std::string_view>("plypipe_conditions", ""))};
}

std::string gpt_config_json(const GptConfigFile& file, float dropout) {
  const GptConfig& config = file.config;
  const auto id = [](std::optional<std::uint64_t> value) { return value ? std::to_string(*value) : "null"; };
  return fmt::format(R"({{
  "architectures": ["GPT2LMHeadModel"],
  "model_type": "gpt2",
  "n_layer": {0},
  "n_embd": {1},
  "n_head": {2},
  "n_positions": {3},
  "n_inner": {4},
  "vocab_size": {5},
  "activation_function": "gelu_new",
  "layer_norm_epsilon": {6},
  "tie_word_embeddings": {7},
  "attn_pdrop": {8:#},
  "embd_pdrop": {8:#},
  "resid_pdrop": {8:#},
  "bos_token_id": {9},
  "eos_token_id": {10},
  "plypipe_conditions": {11}
}}
)",
                     config.layers, config.width, config.heads, config.context, config.inner_width(),
                     config.vocabulary, config.epsilon, config.tied, dropout, id(file.begin_id),
                     id(file.end_id), json_string(file.conditions));
}

}  // namespace plypipe
