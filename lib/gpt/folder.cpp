#include "gpt/folder.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/text.hpp"
#include "io/input.hpp"
#include "io/json_text.hpp"
#include "io/model_kind.hpp"
#include "io/output.hpp"
#include "tokens/tokenizer_json.hpp"

namespace plypipe {
namespace {

constexpr ModelKind kKind{"gpt", 1, "gptfit"};
constexpr std::string_view kTrunkPrefix = "transformer.";

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_folder(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

void make_folder(const std::string& path) {
  if (mkdir(path.c_str(), 0777) != 0 && errno != EEXIST) throw_errno(path, "create");
}

Lexicon load_lexicon(const std::string& folder, const GptConfigFile& file) {
  const std::string path = folder + (exists(folder + "/tokenizer.json") ? "/tokenizer.json" : "/vocab.json");
  if (!exists(path)) throw Error(folder, "lacks tokenizer.json; save the tokenizer beside the model");
  Lexicon lexicon(load_tokenizer_json(path, Log::silent()), path);
  const Vocabulary& vocabulary = lexicon.vocabulary;
  if (vocabulary.size() > file.config.vocabulary)
    throw Error(
        path, fmt::format("has {} tokens, but the model only {}", vocabulary.size(), file.config.vocabulary));

  // Many configs keep the 50256 of English GPT-2, or a 0 that happens to be a move.
  const auto adopt = [&](std::optional<std::uint64_t> id, std::optional<TokenId>& role) {
    if (!id || *id >= vocabulary.size()) return;
    const auto token = static_cast<TokenId>(*id);
    if (!std::binary_search(lexicon.moves.begin(), lexicon.moves.end(), token)) role = token;
  };
  adopt(file.begin_id, lexicon.special.begin);
  adopt(file.end_id, lexicon.special.end);

  for (const std::string_view word : split_words(file.conditions)) {
    const auto token = vocabulary.find(word);
    if (!token || condition_kind(word).empty()) throw Error(path, "has no condition token " + excerpt(word));
    lexicon.conditions.push_back(*token);
  }
  return lexicon;
}

Safetensors open_weights(const std::string& folder, const GptConfig& config) {
  const std::string path = folder + "/model.safetensors";
  if (!exists(path) && (exists(folder + "/pytorch_model.bin") || exists(path + ".index.json")))
    throw Error(folder, "holds its weights as a pickle or in shards; save them as one model.safetensors");
  Safetensors file = Safetensors::open(path);
  if (!kind_of(file).empty()) require_kind(file, kKind);

  std::size_t stored = 0;
  for (const auto& [name, tensor] : file.tensors()) stored += element_count(tensor.shape);
  if (stored < config.weight_count())
    throw Error(path,
                fmt::format("has {} weights, but config.json describes {}", stored, config.weight_count()));
  for (const std::string_view prefix : {kTrunkPrefix, std::string_view()})
    if (file.has(fmt::format("{}h.{}.ln_1.weight", prefix, config.layers)))
      throw Error(path, fmt::format("has more layers than the {} of config.json", config.layers));
  return file;
}

// GPT2Model, unlike GPT2LMHeadModel, saves its tensors without the prefix.
void load_weights(const Safetensors& file, Parameters& parameters) {
  const bool bare = file.has("wte.weight");
  for (const Parameter& tensor : parameters.tensors()) {
    const std::size_t cut = bare && tensor.name.starts_with(kTrunkPrefix) ? kTrunkPrefix.size() : 0;
    const std::vector<float> stored = file.floats(tensor.name.substr(cut), tensor.shape);
    std::copy(stored.begin(), stored.end(), parameters[tensor.slot].begin());
  }
}

GptConfigFile config_file(const MoveGpt& model) {
  const Lexicon& lexicon = model.lexicon;
  GptConfigFile file{model.network.config()};
  if (lexicon.special.begin) file.begin_id = index_of(*lexicon.special.begin);
  if (lexicon.special.end) file.end_id = index_of(*lexicon.special.end);
  for (const TokenId token : lexicon.conditions)
    file.conditions += (file.conditions.empty() ? "" : " ") + lexicon.vocabulary.text(token);
  return file;
}

// Without the class, AutoTokenizer would pick GPT-2's byte pairs. Without the input names it would add token
// types, which GPT-2 embeds as if they were tokens.
std::string tokenizer_config_json(const MoveGpt& model) {
  const auto text = [&](std::optional<TokenId> token) {
    return token ? json_string(model.lexicon.vocabulary.text(*token)) : "null";
  };
  const auto [begin, end, unknown] = model.lexicon.special;
  return fmt::format(R"({{
  "tokenizer_class": "PreTrainedTokenizerFast",
  "model_input_names": ["input_ids", "attention_mask"],
  "model_max_length": {0},
  "clean_up_tokenization_spaces": false,
  "bos_token": {1},
  "eos_token": {2},
  "pad_token": {2},
  "unk_token": {3}
}}
)",
                     model.network.config().context, text(begin), text(end), text(unknown));
}

}  // namespace

std::optional<std::string> gpt_folder_of(const std::string& path) {
  if (is_folder(path)) return path;
  const std::size_t name = path.rfind('/') + 1;
  const std::string folder = name == 0 ? "." : path.substr(0, name - 1);
  const bool is_weights = path.substr(name) == "model.safetensors" && exists(folder + "/config.json") &&
                          exists(folder + "/tokenizer.json");
  return is_weights ? std::optional(folder) : std::nullopt;
}

MoveGpt load_gpt_folder(const std::string& folder) {
  const std::string config_path = folder + "/config.json";
  if (!exists(folder)) throw_errno(folder, "open");
  if (!exists(config_path)) throw Error(folder, "is not a GPT-2 model, which is a folder with a config.json");
  const GptConfigFile file =
      parse_gpt_config(open_text(config_path, Log::silent()).read_to_end(), config_path);
  const Safetensors weights = open_weights(folder, file.config);
  MoveGpt model{load_lexicon(folder, file), Gpt(file.config)};
  load_weights(weights, model.network.parameters());
  return model;
}

void save_gpt_folder(const std::string& folder, const MoveGpt& model, float dropout,
                     const TrainResult& training) {
  SafetensorsWriter weights(model_metadata(kKind, training.data_hash));
  weights.set("format", "pt");  // transformers refuses a file that does not say so.
  for (const auto& [name, value] : training.options) weights.set(name, value);
  model.network.parameters().store(weights);

  // The large file goes to the disk first, so that a full one leaves an earlier model as it was.
  make_folder(folder);
  Output out(folder + "/model.safetensors", Output::Content::Binary);
  out.write(weights.bytes());
  out.flush();
  write_file(folder + "/tokenizer.json", to_tokenizer_json(model.lexicon.vocabulary));
  write_file(folder + "/tokenizer_config.json", tokenizer_config_json(model));
  write_file(folder + "/config.json", gpt_config_json(config_file(model), dropout));
  out.finish();
}

void prepare_gpt_folder(const std::string& folder) {
  for (std::size_t end = folder.find('/', 1); end != std::string::npos; end = folder.find('/', end + 1))
    make_folder(folder.substr(0, end));
  if (exists(folder) && !is_folder(folder)) throw Error(folder, "is a file, but a GPT-2 model is a folder");
  Output{exists(folder) ? folder + "/config.json" : folder};
}

}  // namespace plypipe
