#include "gpt/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/text.hpp"
#include "io/file.hpp"
#include "io/input.hpp"
#include "io/model_file.hpp"
#include "io/output.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe::gpt {
namespace {

constexpr std::string_view kTrunkPrefix = "transformer.";

void make_folders(const std::string& path) {
  std::error_code error;
  if (!path.empty()) std::filesystem::create_directories(path, error);
  if (error) throw Error(path, "cannot create: " + error.message());
}

MoveTokenizer load_tokenizer(const std::string& folder, const ConfigFile& file) {
  const std::string path = folder + (exists(folder + "/tokenizer.json") ? "/tokenizer.json" : "/vocab.json");
  if (!exists(path)) throw Error(folder, "lacks tokenizer.json; save the tokenizer beside the model");
  MoveTokenizer tokenizer(tokens::load_tokenizer_json(path, Log::silent()), path);
  const tokens::Vocabulary& vocabulary = tokenizer.vocabulary;
  if (vocabulary.size() > file.config.vocabulary)
    throw Error(
        path, fmt::format("has {} tokens, but the model only {}", vocabulary.size(), file.config.vocabulary));

  // Many configs keep the 50256 of English GPT-2, or a 0 that happens to be a move.
  const auto adopt = [&](std::optional<std::uint64_t> id, std::optional<tokens::TokenId>& role) {
    if (!id || *id >= vocabulary.size()) return;
    const auto token = static_cast<tokens::TokenId>(*id);
    if (!std::binary_search(tokenizer.moves.begin(), tokenizer.moves.end(), token)) role = token;
  };
  adopt(file.begin_id, tokenizer.special.begin);
  adopt(file.end_id, tokenizer.special.end);

  for (const std::string_view word : split_words(file.conditions)) {
    const auto token = vocabulary.find(word);
    if (!token || tokens::condition_kind(word).empty())
      throw Error(path, "has no condition token " + excerpt(word));
    tokenizer.conditions.push_back(*token);
  }
  return tokenizer;
}

Safetensors open_weights(const std::string& folder, const Config& config) {
  const std::string path = folder + "/model.safetensors";
  if (!exists(path) && (exists(folder + "/pytorch_model.bin") || exists(path + ".index.json")))
    throw Error(folder, "holds its weights as a pickle or in shards; save them as one model.safetensors");
  Safetensors file = Safetensors::open(path);
  if (!kind_of(file).empty()) require_kind(file, kGptKind);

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
void load_weights(const Safetensors& file, nn::Parameters& parameters) {
  const bool bare = file.has("wte.weight");
  for (const nn::Parameter& tensor : parameters.tensors()) {
    const std::size_t cut = bare && tensor.name.starts_with(kTrunkPrefix) ? kTrunkPrefix.size() : 0;
    const std::vector<float> stored = file.floats(tensor.name.substr(cut), tensor.shape);
    std::copy(stored.begin(), stored.end(), parameters[tensor.slot].begin());
  }
}

ConfigFile config_file(const Model& model) {
  const MoveTokenizer& tokenizer = model.tokenizer;
  ConfigFile file{model.network.config()};
  if (tokenizer.special.begin) file.begin_id = index_of(*tokenizer.special.begin);
  if (tokenizer.special.end) file.end_id = index_of(*tokenizer.special.end);
  for (const tokens::TokenId token : tokenizer.conditions)
    file.conditions += (file.conditions.empty() ? "" : " ") + tokenizer.vocabulary.text(token);
  return file;
}

}  // namespace

Model load_gpt_folder(const std::string& folder) {
  const std::string config_path = folder + "/config.json";
  if (!exists(folder)) throw Error(folder, "cannot open: No such file or directory");
  if (!exists(config_path)) throw Error(folder, "is not a GPT-2 model, which is a folder with a config.json");
  const ConfigFile file = parse_gpt_config(open_text(config_path, Log::silent()).read_to_end(), config_path);
  const Safetensors weights = open_weights(folder, file.config);
  Model model{load_tokenizer(folder, file), Network(file.config)};
  load_weights(weights, model.network.parameters());
  return model;
}

void save_gpt_folder(const std::string& folder, const Model& model, float dropout,
                     const train::Outcome& training) {
  SafetensorsWriter weights(model_metadata(kGptKind, training.data_hash));
  weights.set("format", "pt");  // transformers refuses a file that does not say so.
  for (const auto& [name, value] : training.options) weights.set(name, value);
  model.network.parameters().store(weights);

  // The large file goes to the disk first, so that a full one leaves an earlier model as it was.
  make_folders(folder);
  Output out(folder + "/model.safetensors", Output::Content::Binary);
  out.write(weights.bytes());
  out.flush();
  write_file(folder + "/tokenizer.json", to_tokenizer_json(model.tokenizer.vocabulary));
  write_file(folder + "/tokenizer_config.json",
             tokenizer_config_json(model.tokenizer.vocabulary, model.tokenizer.special,
                                   model.network.config().context));
  write_file(folder + "/config.json", gpt_config_json(config_file(model), dropout));
  out.finish();
}

void prepare_gpt_folder(const std::string& folder) {
  make_folders(std::filesystem::path(folder).parent_path());
  if (exists(folder) && !is_folder(folder)) throw Error(folder, "is a file, but a GPT-2 model is a folder");
  require_writable(exists(folder) ? folder + "/config.json" : folder);
}

}  // namespace plypipe::gpt
