#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tokens/vocabulary.hpp"

namespace plypipe::gpt {

// The size and variant of a GPT-2.
struct Config {
  static constexpr std::size_t kMostLayers = 256, kWidest = 16'384, kLongestContext = 16'384;

  std::size_t layers = 4, width = 128, heads = 4, context = 256;
  std::size_t vocabulary = 0;
  std::size_t inner = 0;  // The width of the feed-forward layers; 0 for the usual four times `width`.
  float epsilon = 1e-5F;  // Of the layer norms.
  bool tied = true;       // Whether the token embeddings are also the output layer.

  std::size_t inner_width() const { return inner != 0 ? inner : 4 * width; }
  std::size_t weight_count() const;
};

// The config.json of transformers.
struct ConfigFile {
  Config config;
  std::optional<std::uint64_t> begin_id, end_id;
  std::string conditions;  // A key of our own, which transformers carries along; see MoveTokenizer.
};

// Throws Error, naming `place`, for what is no GPT-2, or is a variant that we would compute wrongly.
ConfigFile parse_gpt_config(std::string_view json, std::string_view place);
std::string gpt_config_json(const ConfigFile& file, float dropout);

std::string tokenizer_config_json(const tokens::Vocabulary& vocabulary, const tokens::SpecialTokens& special,
                                  std::size_t context);

}  // namespace plypipe::gpt
