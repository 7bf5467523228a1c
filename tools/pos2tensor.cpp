#include "base/text.hpp"
#include "cli/options.hpp"
#include "tensors/export.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "pos2tensor",
    .summary = "Turns games into labelled positions: a compact stream, a numpy array or a trainer's text.",
    .example = "pos2tensor --label result --format npy -o boards.npy games.pgn",
};

void read_planes(std::string_view list, tensors::DenseLayout& layout) {
  for (const std::string_view word : split(list, ',')) {
    if (word == "side") {
      layout.side_plane = true;
    } else if (word == "castling") {
      layout.castling_planes = true;
    } else if (word == "en-passant") {
      layout.en_passant_plane = true;
    } else {
      throw UsageError(excerpt(word) + " is not side, castling or en-passant");
    }
  }
}

int run(Command& command) {
  InputOptions input;
  tensors::Export settings;
  command.choice("label", settings.label, {tensors::kLabelNames.begin(), tensors::kLabelNames.end()},
                 "what a position is worth to White");
  command.number("eval-scale", "X", settings.eval_scale, 0.001, 1000, "multiply centipawns by X");
  command.choice("format", settings.format,
                 {{"compact", tensors::TensorFormat::Compact},
                  {"npy", tensors::TensorFormat::Npy},
                  {"bullet", tensors::TensorFormat::Bullet},
                  {"plain", tensors::TensorFormat::Plain}},
                 "what to write");
  command.custom(
      "planes", "LIST", [&](std::string_view list) { read_planes(list, settings.layout); },
      "npy: more planes, any of side,castling,en-passant");
  command.choice("view", settings.layout.mover_view, {{"white", false}, {"mover", true}},
                 "npy: whose side the board and the label are seen from");
  command.number("drop-early", "N", settings.drop.early_plies, 0, 1'000'000,
                 "drop each game's first N positions");
  command.flag("drop-checks", settings.drop.checks, "drop positions in check");
  command.flag("drop-captures", settings.drop.captures,
               "drop positions whose next move captures or promotes");
  command.flag("drop-hanging", settings.drop.hanging,
               "drop positions where an exchange wins the mover material");
  command.flag("drop-repeats", settings.drop.repeats, "drop positions that occurred before in their game");
  command.flag("dedupe", settings.dedupe, "drop positions that were written before, from any game");
  add_output(command, settings.path);
  add_threads(command, input.threads);
  add_game_input(command, input);
  command.parse();

  if (settings.format != tensors::TensorFormat::Npy && (command.given("planes") || command.given("view")))
    throw UsageError(
        "--planes and --view need --format npy; the compact stream always holds the whole position");
  if (is_trainer_text(settings.format) && command.given("label") && settings.label != tensors::Label::Eval)
    throw UsageError("the bullet and plain formats hold the eval and the result, and no other --label");
  export_positions(input, settings, command.log());
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
