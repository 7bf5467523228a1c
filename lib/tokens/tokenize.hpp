#pragma once

#include <optional>
#include <string>

#include "formats/reader.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe::tokens {

struct Settings {
  enum class Format { Text, U16, Shares };

  Notation notation = Notation::Uci;
  Conditions conditions;
  Format format = Format::Text;
  std::optional<Vocabulary> vocabulary;  // Gives the ids of the binary formats; only SAN needs it.
  std::shared_ptr<Output> tokenizer;     // Where to write a tokenizer.json, if anywhere.
};

// Appends a game from the standard start as one line of words.
void append_token_line(std::string& out, const Game& game, Notation notation, Conditions conditions);

// Writes the tokens of all games from the standard start, and notes how many others there were.
// Finishes `out`.
void tokenize_games(const InputOptions& input, const Settings& settings, Output& out, const Log& log);

}  // namespace plypipe::tokens
