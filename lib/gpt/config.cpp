#include "gpt/config.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <simdjson.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe::gpt {
namespace {

// Its numbers are floats, so that 1e-5F is written as it was given.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, float>;

Json or_null(std::optional<std::uint64_t> id) { return id ? Json(*id) : Json(); }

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

std::size_t Config::weight_count() const {
  const std::size_t block = 4 * width * width + 2 * width * inner_width() + 9 * width + inner_width();
  return layers * block + ((tied ? 1 : 2) * vocabulary + context + 2) * width;
}

ConfigFile parse_gpt_config(std::string_view json, std::string_view place) {
  simdjson::dom::parser parser;
  simdjson::dom::object root;
  if (json.empty() || parser.parse(json.data(), json.size()).get(root) != simdjson::SUCCESS)
    throw Error(place, "is not a JSON object");
  const Keys keys(root, place);
  require_plain_gpt2(keys);

  Config config{.layers = keys.size("n_layer", 12, Config::kMostLayers),
                .width = keys.size("n_embd", 768, Config::kWidest),
                .heads = keys.size("n_head", 12, Config::kWidest),
                .context = keys.size("n_positions", 1024, Config::kLongestContext),
                .vocabulary = keys.size("vocab_size", 50'257, 1 << 16),
                .epsilon = static_cast<float>(keys.get("layer_norm_epsilon", 1e-5)),
                .tied = keys.get("tie_word_embeddings", true)};
  config.inner = keys.size("n_inner", config.inner_width(), 4 * Config::kWidest);
  if (config.width % config.heads != 0) keys.refuse("n_embd", "is not a multiple of n_head");
  if (!(config.epsilon > 0 && config.epsilon < 1))
    keys.refuse("layer_norm_epsilon", "is not between 0 and 1");
  return {config, keys.id("bos_token_id"), keys.id("eos_token_id"),
          std::string(keys.get<std::string_view>("plypipe_conditions", ""))};
}

std::string gpt_config_json(const ConfigFile& file, float dropout) {
  const Config& config = file.config;
  return Json{{"architectures", {"GPT2LMHeadModel"}},
              {"model_type", "gpt2"},
              {"n_layer", config.layers},
              {"n_embd", config.width},
              {"n_head", config.heads},
              {"n_positions", config.context},
              {"n_inner", config.inner_width()},
              {"vocab_size", config.vocabulary},
              {"activation_function", "gelu_new"},
              {"layer_norm_epsilon", config.epsilon},
              {"tie_word_embeddings", config.tied},
              {"attn_pdrop", dropout},
              {"embd_pdrop", dropout},
              {"resid_pdrop", dropout},
              {"bos_token_id", or_null(file.begin_id)},
              {"eos_token_id", or_null(file.end_id)},
              {"plypipe_conditions", file.conditions}}
             .dump(2) +
         '\n';
}

// Without the class, AutoTokenizer would pick GPT-2's byte pairs. Without the input names it would add token
// types, which GPT-2 embeds as if they were tokens.
std::string tokenizer_config_json(const tokens::Vocabulary& vocabulary, const tokens::SpecialTokens& special,
                                  std::size_t context) {
  const auto text = [&](std::optional<tokens::TokenId> token) {
    return token ? Json(vocabulary.text(*token)) : Json();
  };
  return Json{{"tokenizer_class", "PreTrainedTokenizerFast"},
              {"model_input_names", Json::array({"input_ids", "attention_mask"})},
              {"model_max_length", context},
              {"clean_up_tokenization_spaces", false},
              {"bos_token", text(special.begin)},
              {"eos_token", text(special.end)},
              {"pad_token", text(special.end)},
              {"unk_token", text(special.unknown)}}
             .dump(2) +
         '\n';
}

}  // namespace plypipe::gpt
