#include "base/text.hpp"
#include "cli/options.hpp"
#include "tokens/tokenize.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "pgn2tokens",
    .summary = "Turn games into move tokens: a line of text a game, or 16-bit ids.",
    .example = "pgn2tokens --format u16 --write-tokenizer tokenizer.json in.pgn -o ids.bin",
};

tokens::Conditions parse_conditions(std::string_view list) {
  tokens::Conditions conditions;
  for (const std::string_view word : split(list, ',')) {
    if (word != "elo" && word != "speed" && word != "result")
      throw UsageError(excerpt(word) + " is not one of elo, speed, result");
    (word == "elo" ? conditions.ratings : word == "speed" ? conditions.speed : conditions.result) = true;
  }
  return conditions;
}

int run(Command& command) {
  using Format = tokens::Settings::Format;
  InputOptions input;
  tokens::Settings settings;
  std::string output, tokenizer;
  command.choice(
      "notation", settings.notation,
      {{"uci", tokens::Notation::Uci}, {"san", tokens::Notation::San}, {"piece", tokens::Notation::Piece}},
      "how moves are spelled: g1f3, Nf3 or Ng1f3");
  command.custom(
      "conditions", "LIST", [&](auto list) { settings.conditions = parse_conditions(list); },
      "tokens to put before the moves: any of elo, speed, result");
  command.choice("format", settings.format,
                 {{"text", Format::Text}, {"u16", Format::U16}, {"shares", Format::Shares}},
                 "words, ids, or ids with the shares of gamescore");
  command.side_output("write-tokenizer", settings.tokenizer,
                      "also write the vocabulary as a Hugging Face tokenizer.json");
  command.text("tokenizer", "FILE", tokenizer,
               "take the ids of --format u16, and the notation, from this tokenizer.json");
  add_output(command, output);
  add_game_input(command, input);
  add_threads(command, input.threads);
  command.parse();

  const bool binary = settings.format != Format::Text;
  if (binary) command.failure_guard().mark_with_one_byte();
  if (!tokenizer.empty()) {
    if (!binary) throw UsageError("--tokenizer needs --format u16; to make one, use --write-tokenizer");
    settings.vocabulary = tokens::load_tokenizer_json(tokenizer, command.log());
    const auto notation = settings.vocabulary->notation();
    if (!notation) throw Error(tokenizer, "the vocabulary holds no chess moves");
    if (command.given("notation") && notation != settings.notation)
      throw UsageError("--notation differs from that of " + tokenizer);
    settings.notation = *notation;
  } else if (binary && settings.notation == tokens::Notation::San) {
    throw UsageError(
        "SAN ids depend on the games: run with --write-tokenizer FILE, then with --format u16 --tokenizer "
        "FILE");
  }

  Output out(output, binary ? Output::Content::Binary : Output::Content::Text);
  tokenize_games(input, settings, out, command.log());
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
