#pragma once

#include <string>
#include <string_view>

#include "base/log.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe::tokens {

// A Hugging Face tokenizer.json: a word-level model that splits at white space only, so that O-O,
// e8=Q and Bb5+ stay whole.
std::string to_tokenizer_json(const Vocabulary& vocabulary);

// Reads the vocabulary and added tokens of a tokenizer.json, or a plain vocab.json. Throws Error.
Vocabulary parse_tokenizer_json(std::string_view json, std::string_view name);
Vocabulary load_tokenizer_json(const std::string& path, const Log& log);

}  // namespace plypipe::tokens
