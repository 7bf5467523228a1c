#include "tokens/tokenizer_json.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <utility>

#include "base/text.hpp"
#include "io/input.hpp"
#include "io/json.hpp"

namespace plypipe::tokens {

std::string to_tokenizer_json(const Vocabulary& vocabulary) {
  const auto [begin, end, unknown] = vocabulary.special();
  std::string added, entries;
  for (std::size_t index = 0; index < vocabulary.size(); ++index) {
    const auto id = static_cast<TokenId>(index);
    if (vocabulary.text(id).empty()) continue;
    const std::string token = json_string(vocabulary.text(id));
    entries += fmt::format("{}\n      {}: {}", entries.empty() ? "" : ",", token, index);
    if (id != begin && id != end && id != unknown) continue;
    added += fmt::format(
        R"({}
    {{"id": {}, "content": {}, "single_word": false, "lstrip": false, "rstrip": false, "normalized": false, "special": true}})",
        added.empty() ? "" : ",", index, token);
  }
  return fmt::format(R"({{
  "version": "1.0",
  "truncation": null,
  "padding": null,
  "added_tokens": [{}
  ],
  "normalizer": null,
  "pre_tokenizer": {{"type": "WhitespaceSplit"}},
  "post_processor": null,
  "decoder": null,
  "model": {{
    "type": "WordLevel",
    "unk_token": {},
    "vocab": {{{}
    }}
  }}
}}
)",
                     added, json_string(unknown ? vocabulary.text(*unknown) : "<unk>"), entries);
}

Vocabulary parse_tokenizer_json(std::string_view json, std::string_view name) {
  std::vector<std::string> tokens;
  const auto add = [&](std::string_view token, std::uint64_t id) {
    if (id > 65535) throw Error(name, fmt::format("the id of {} does not fit in 16 bits", excerpt(token)));
    if (id >= tokens.size()) tokens.resize(id + 1);
    if (!tokens[id].empty() && tokens[id] != token)
      throw Error(name, fmt::format("two tokens have the id {}", id));
    tokens[id] = token;
  };
  try {
    simdjson::dom::parser parser;
    const simdjson::dom::element root = parser.parse(simdjson::padded_string(json));
    const bool whole_tokenizer = root["model"].is_object();
    for (const auto [token, id] :
         simdjson::dom::object(whole_tokenizer ? root["model"]["vocab"].value() : root))
      add(token, id);
    if (root["added_tokens"].is_array())
      for (const simdjson::dom::element entry : root["added_tokens"]) add(entry["content"], entry["id"]);
  } catch (const simdjson::simdjson_error& error) {
    throw Error(name, fmt::format("not a tokenizer with a word vocabulary ({})", error.what()));
  }
  return Vocabulary(std::move(tokens));
}

Vocabulary load_tokenizer_json(const std::string& path, const Log& log) {
  return parse_tokenizer_json(open_text(path, log).read_to_end(), path);
}

}  // namespace plypipe::tokens
