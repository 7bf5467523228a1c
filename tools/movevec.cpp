#include "cli/options.hpp"
#include "io/input.hpp"
#include "io/path.hpp"
#include "movevec/kernels.hpp"
#include "movevec/skip_gram.hpp"
#include "movevec/views.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "movevec",
    .summary = "Train word2vec on moves, list a move's neighbours, or map moves and games.",
    .example = "pgn2tokens games.pgn | movevec -o moves.vec\n  movevec --model moves.vec --neighbours e2e4",
};

enum class Map { None, Moves, Games };

void add_training(Command& command, movevec::SkipGramOptions& options) {
  command.number("dimensions", "N", options.dimensions, 1, movevec::Vectors::kMostDimensions,
                 "numbers a vector");
  command.number("window", "N", options.window, 1, 1000, "most plies between a move and its context");
  command.number("negative", "N", options.negative, 1, movevec::kMostTargets - 1,
                 "noise moves for each true one");
  command.number("epochs", "N", options.epochs, 1, 1'000'000, "passes over the games");
  command.number("min-count", "N", options.min_count, 1, 1'000'000'000, "leave out rarer moves");
  command.number("subsample", "SHARE", options.subsample, 0, 1, "thin out commoner moves; 0 keeps all");
  command.number("learning-rate", "X", options.learning_rate, 1e-9, 100, "the rate at the start");
  add_seed(command, options.seed);
  add_threads(command, options.threads);
}

int run(Command& command) {
  movevec::SkipGramOptions training;
  InputOptions input;
  std::vector<std::string> moves;
  std::string model, tokenizer, output;
  std::size_t top = 10;
  std::optional<std::size_t> plies;
  Map map = Map::None;
  command.files(input.paths);
  add_training(command, training);
  command.text("model", "FILE", model, "use these vectors instead of training");
  command.repeated(
      "neighbours", "MOVE", [&](auto move) { moves.emplace_back(move); },
      "list the moves nearest to this one; may be repeated");
  command.number("top", "N", top, 1, 1'000'000, "neighbours to list");
  command.choice("project", map, {{"moves", Map::Moves}, {"games", Map::Games}},
                 "give each a point in the plane");
  command.number("plies", "N", plies, 1, 1'000'000, "place a game by its first N moves alone");
  command.text("tokenizer", "FILE", tokenizer,
               "the tokenizer.json of 16-bit ids, unless they are of UCI moves");
  command.flag("allow-truncated", input.allow_truncated, "make do with the whole games of a cut-off stream");
  add_table_output(command, output);
  command.parse();
  if (!moves.empty() && map != Map::None) throw UsageError("give either --neighbours or --project");
  if (!model.empty() && moves.empty() && map == Map::None)
    throw UsageError("--model needs --neighbours or --project");

  if (const std::string ending = endings_of(output).format;
      moves.empty() && map == Map::None && ending == "parquet")
    throw UsageError(output, "only --neighbours and --project write a table; choose another name");

  Output out(output);
  movevec::Corpus corpus;
  movevec::Vectors vectors;
  if (!model.empty()) vectors = movevec::read_vectors(open_text(model, command.log()));
  if (model.empty() || map == Map::Games)
    read_token_games(
        input,
        tokenizer.empty() ? tokens::Vocabulary::uci() : tokens::load_tokenizer_json(tokenizer, command.log()),
        [&](const auto& words) { corpus.add_game(words); }, command.log());
  if (model.empty()) vectors = movevec::train_skip_gram(corpus, training, command.log());

  if (moves.empty() && map == Map::None) {
    movevec::write_vectors(vectors, out);
  } else {
    vectors.normalise();
    if (map == Map::None) movevec::write_neighbours(vectors, moves, top, out);
    if (map == Map::Moves) movevec::write_move_map(vectors, out);
    if (map == Map::Games) movevec::write_game_map(vectors, corpus, plies.value_or(SIZE_MAX), out);
  }
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
