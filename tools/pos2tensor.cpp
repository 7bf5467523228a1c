#include "base/text.hpp"
#include "cli/options.hpp"
#include "io/path.hpp"
#include "tensors/export.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "pos2tensor",
    .summary = "Turn games into labelled positions or move samples, for any trainer.",
    .example = "pos2tensor --label result --format npy -o boards.npy games.pgn",
};

int run(Command& command) {
  InputOptions input;
  tensors::Export settings;
  tensors::SampleShape shape;
  tensors::Sampling sampling;
  command.choice("label", settings.label, {tensors::kLabelNames.begin(), tensors::kLabelNames.end()},
                 "what a position is worth to White (default: progress, or eval for positions)");
  command.number("eval-scale", "X", settings.eval_scale, 0.001, 1000, "multiply centipawns by X");
  command.choice("format", settings.format,
                 {{"compact", tensors::TensorFormat::Compact},
                  {"samples", tensors::TensorFormat::Samples},
                  {"npy", tensors::TensorFormat::Npy},
                  {"bullet", tensors::TensorFormat::Bullet},
                  {"plain", tensors::TensorFormat::Plain},
                  {"viriformat", tensors::TensorFormat::Viriformat}},
                 "what to write");
  command.custom(
      "planes", "LIST",
      [&](std::string_view list) {
        for (const std::string_view name : split(list, ',')) settings.layout.add_planes(trim(name));
      },
      "samples, npy: more planes, any of side,castling,en-passant");
  command.choice("view", settings.layout.mover_view, {{"white", false}, {"mover", true}},
                 "samples, npy: whose side the board and the label are seen from");
  command.list("fields", shape.fields, tensors::kSampleFieldNames, "samples, npy: what a sample holds");
  command.number("history", "N", settings.layout.history, 0, tensors::SampleShape::kMostHistory,
                 "add the planes of N earlier boards to a sample");
  command.number("context", "N", shape.context, 1, tensors::SampleShape::kMostContext,
                 "the length of a sample's field tokens");
  add_move_selection(command, sampling.moves);
  command.number("per-game", "N", sampling.per_game, 0, 1'000'000,
                 "take at most N samples of a game, at random");
  command.custom(
      "portion", "I/N", [&sampling](auto text) { sampling.portion = parse_shard(text); },
      "deal the samples into N equal parts, and write part I");
  command.number("shuffle", "N", sampling.shuffle, 0, 1'000'000'000, "mix the samples in a buffer of N");
  add_seed(command, sampling.seed);
  add_drop_rules(command, settings.drop);
  command.flag("dedupe", settings.dedupe, "drop positions that were written before, from any game");
  add_output(command, settings.path);
  add_threads(command, input.threads);
  add_game_input(command, input);
  command.writes({"vf", "viri"});
  command.parse();
  if (const std::string ending = endings_of(settings.path).format;
      !command.given("format") && (ending == "vf" || ending == "viri"))
    settings.format = tensors::TensorFormat::Viriformat;

  const bool streams_samples = settings.format == tensors::TensorFormat::Samples;
  if (settings.format != tensors::TensorFormat::Npy && !streams_samples &&
      (command.given("planes") || command.given("view") || command.given("fields")))
    throw UsageError(
        "--fields, --planes and --view need --format npy or samples; the compact stream always holds the "
        "whole position");
  const bool writes_samples = streams_samples || command.given("fields");
  for (const std::string name :
       {"history", "context", "from-ply", "min-clock", "per-game", "portion", "shuffle", "seed"})
    if (command.given(name) && !writes_samples)
      throw UsageError("--" + name + " needs --format samples, or npy with --fields");
  if (command.given("label") && writes_samples)
    throw UsageError("samples hold the result and the eval, and no --label");
  if (is_for_other_trainers(settings.format) && command.given("label") &&
      settings.label != tensors::Label::Eval)
    throw UsageError("other trainers' formats hold the eval and the result, and no other --label");
  if (!writes_samples) {
    export_positions(input, settings, command.log());
    return 0;
  }
  shape.layout = settings.layout;
  const tensors::SampleEncoder encoder(shape, streams_samples ? tensors::Ones::Bits : tensors::Ones::Bytes);
  if (command.given("context") && !encoder.has(tensors::SampleField::Tokens))
    throw UsageError("--context needs tokens among the --fields");
  export_samples(input, settings, encoder, sampling, command.log());
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
