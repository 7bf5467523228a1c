#include <fmt/format.h>

#include <array>

#include "cli/command.hpp"
#include "sets/store.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gameset",
    .operands = "STEP PATH",
    .summary =
        "Check a set of games with the step verify. The other steps are for synth.mk:\n"
        "begin, play, publish, begin-remake and finish-remake.",
    .example = "gameset verify sets/latest",
};

enum class Action { Verify, Begin, Play, Publish, BeginRemake, FinishRemake };
constexpr std::array<std::string_view, 6> kActions{"verify",  "begin",        "play",
                                                   "publish", "begin-remake", "finish-remake"};

int run(Command& command) {
  std::vector<std::string> operands;
  sets::Order order;
  std::string remade_in = ".";
  unsigned shard = 1, keep = 7;
  bool any_settings = false;
  command.files(operands);
  command.text("engine", "CMD", order.engine, "begin: the engine");
  command.number("games", "N", order.games, 1, UINT64_MAX, "begin: games in the set");
  command.number("shards", "N", order.shards, 1, 1000000, "begin: files in the set");
  command.number("seed", "N", order.seed, 0, UINT64_MAX, "begin: the seed (default: drawn)");
  command.number("shard", "N", shard, 1, 1000000, "play: which shard");
  command.flag("any-settings", any_settings, "play: allow another engine, book or plypipe");
  command.number("keep", "N", keep, 1, UINT32_MAX, "publish: sets to keep");
  command.text("store", "DIR", remade_in, "remake: the folder in which the copy is made");
  command.parse();
  if (operands.size() < 2) throw UsageError("needs an action and a path");
  const auto action = one_of<Action>(kActions, operands[0]);
  const std::string& path = operands[1];
  order.options.assign(operands.begin() + 2, operands.end());
  if (action != Action::Begin && action != Action::Play && !order.options.empty())
    throw UsageError("unexpected argument " + excerpt(order.options.front()));

  const Log& log = command.log();
  const auto print_shards = [](const sets::Manifest& plan) {
    write_file("-", fmt::format("{}\n", plan.shards));
  };
  switch (action) {
    case Action::Verify: sets::verify_set(path, log); break;
    case Action::Begin: print_shards(sets::begin_set(path, order, log)); break;
    case Action::Play: sets::play_shard(sets::read_manifest(path), shard, !any_settings, order.options);
    case Action::Publish: sets::publish_set(path, keep, log); break;
    case Action::BeginRemake: print_shards(sets::begin_remake(remade_in, path)); break;
    case Action::FinishRemake: sets::finish_remake(remade_in, path, log); break;
  }
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
