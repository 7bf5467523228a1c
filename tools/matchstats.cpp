#include <fmt/core.h>

#include "analysis/match_report.hpp"
#include "base/text.hpp"
#include "cli/shared_options.hpp"
#include "io/output.hpp"

namespace plypipe {
namespace {

constexpr ToolInfo kTool{
    .name = "matchstats",
    .summary = "Count the results of a match, and give the Elo difference and an SPRT.",
    .example = "selfplay --nodes 2000 --opponent-nodes 1000 | matchstats --sprt 0:20",
};

struct Options {
  GameInput input;
  std::string player, output;
  std::optional<Sprt> test;
  bool stop_early = false, json = false;
};

void read_hypotheses(std::string_view text, Sprt& test) {
  const auto ends = split(text, ':');
  if (ends.size() != 2) throw UsageError(excerpt(text) + " is not of the form ELO0:ELO1");
  test.elo0 = number_in_range(ends[0], -1000.0, 1000.0);
  test.elo1 = number_in_range(ends[1], -1000.0, 1000.0);
  if (test.elo0 >= test.elo1) throw UsageError("ELO0 must be below ELO1");
}

Options parse_options(Command& command) {
  Options options;
  Sprt test;
  command.text("player", "NAME", options.player, "whose results to give (default: the first player)");
  command.custom(
      "sprt", "ELO0:ELO1", [&](auto text) { read_hypotheses(text, test); },
      "test ELO1 against ELO0; exit 0 if accepted, 3 if rejected, 4 if undecided");
  command.number("alpha", "P", test.alpha, 1e-9, 0.49, "the chance of wrongly accepting");
  command.number("beta", "P", test.beta, 1e-9, 0.49, "the chance of wrongly rejecting");
  command.choice("scale", test.scale,
                 {{"logistic", Sprt::Scale::Logistic}, {"normalized", Sprt::Scale::Normalized}},
                 "the Elo of --sprt");
  command.flag("stop-early", options.stop_early, "stop reading once the test is decided");
  command.flag("json", options.json, "write one JSON object");
  add_output(command, options.output);
  add_game_input(command, options.input);
  command.parse();

  for (const std::string name : {"alpha", "beta", "scale", "stop-early"})
    if (command.given(name) && !command.given("sprt")) throw UsageError("--" + name + " needs --sprt");
  if (test.scale == Sprt::Scale::Normalized && (test.elo0 < -200 || test.elo1 > 200))
    throw UsageError("--sprt: normalized Elo must lie from -200 to 200");
  if (command.given("sprt")) options.test = test;
  return options;
}

void warn(const MatchResults& results, const Log& log) {
  const auto note = [&](std::uint64_t count, std::string_view what) {
    if (count > 0) log.note(fmt::format("games {}: {}", what, count));
  };
  note(results.unfinished, "left out for having no result");
  note(results.of_others, "left out for being between other players");
  note(results.uses_pairs() ? results.game_count() - 2 * results.pair_count() : 0,
       "left out of the Elo for having no partner");
  note(results.repeats, "that repeat another, which makes the interval too narrow");
}

int run(Command& command) {
  const Options options = parse_options(command);
  const std::optional<Sprt>& test = options.test;
  Tally tally(options.player);
  const MatchResults& results = tally.results();
  GameReader games(options.input, {.annotations = false}, command.log());
  while (const auto game = games.next()) {
    tally.add(*game);
    if (options.stop_early && results.game_count() % 2 == 0 &&
        test->decide(results.counts()) != Sprt::Decision::Undecided)
      break;
  }
  if (results.game_count() == 0)
    throw Error("no finished game" + (options.player.empty() ? "" : " of " + excerpt(options.player)));

  warn(results, command.log());
  try {
    write_file(options.output, (options.json ? match_report_json : match_report_text)(results, test));
  } catch (const OutputClosed&) {
    // Exit status 0 would pass for an accepted test.
    if (!test) throw;
  }
  const auto decision = test ? test->decide(results.counts()) : Sprt::Decision::Accepted;
  if (decision == Sprt::Decision::Undecided) return 4;
  return decision == Sprt::Decision::Rejected ? 3 : 0;
}

}  // namespace
}  // namespace plypipe

int main(int argc, char** argv) { return plypipe::run_tool(plypipe::kTool, argc, argv, plypipe::run); }
