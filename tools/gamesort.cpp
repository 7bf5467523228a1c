#include <limits>

#include "cli/filter_options.hpp"
#include "cli/options.hpp"
#include "select/sort.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gamesort",
    .summary = "Order games by date, rating, length, player or any tag.",
    .example = "gamesort --by date --last 300 games.pgn -o latest.pgn",
};

int run(Command& command) {
  InputOptions input;
  select::Order order;
  GameFormat format = GameFormat::Jsonl;
  std::string output;
  const auto add_keys = [&order](std::string_view list) {
    for (const std::string_view key : split(list, ',')) {
      if (trim(key).empty()) throw UsageError("a key is empty");
      order.keys.push_back(lower_case(trim(key)));
    }
  };
  command.repeated("by", "LIST", add_keys,
                   "date (the default), elo, white-elo, black-elo, plies, player, white, black or a tag; "
                   "later keys settle ties");
  command.flag("reverse", order.reverse, "write the highest first");
  command.number("last", "N", order.last, 0, std::numeric_limits<std::uint64_t>::max(),
                 "keep only the N highest, such as the latest");
  add_sorting_memory(command, order.memory_mib);
  add_game_format(command, format);
  add_output(command, output);
  add_game_input(command, input);
  add_threads(command, input.threads);
  command.parse();
  if (order.keys.empty()) order.keys = {"date"};

  select::sort_games(input, order, format, output, command.log());
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
