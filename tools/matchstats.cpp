#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/options.hpp"
#include "io/output.hpp"
#include "match/results_text.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "matchstats",
    .summary = "Give the score, Elo difference and SPRT of a match, or a rating list.",
    .example = "selfplay --nodes 2000 --opponent-nodes 1000 | matchstats --sprt 0:20",
};

enum class ReportFormat { Text, Json, Tsv, Rounds };

struct Options {
  InputOptions input;
  std::string player, output;
  std::optional<Sprt> test;
  bool stop_early = false, gate = false, ratings = false;
  ReportFormat format = ReportFormat::Text;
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
  command.flag("gate", options.gate, "exit 0 if the match shows a gain beyond chance, and 4 if not");
  command.flag("ratings", options.ratings, "give a rating list and a crosstable of all players");
  command.choice("format", options.format,
                 {{"text", ReportFormat::Text},
                  {"json", ReportFormat::Json},
                  {"tsv", ReportFormat::Tsv},
                  {"rounds", ReportFormat::Rounds}},
                 "what to write; tsv and rounds have a row for each file");
  command.repeated(
      "json", "", [&](auto) { options.format = ReportFormat::Json; }, "the same as --format json");
  add_table_output(command, options.output);
  add_game_input(command, options.input);
  command.parse();

  for (const std::string name : {"alpha", "beta", "scale", "stop-early"}) command.require(name, "sprt");
  for (const std::string name : {"player", "sprt", "gate"}) command.refuse_both("ratings", name);
  command.refuse_both("gate", "sprt");
  if (test.scale == Sprt::Scale::Normalized && (test.elo0 < -200 || test.elo1 > 200))
    throw UsageError("--sprt: normalized Elo must lie from -200 to 200");
  if ((command.given("sprt") || options.gate) && options.format >= ReportFormat::Tsv)
    throw UsageError("--sprt and --gate judge one match, and are for --format text or json");
  if (options.ratings && options.format == ReportFormat::Rounds)
    throw UsageError("--format rounds is not for --ratings");
  if (command.given("sprt")) options.test = test;
  return options;
}

void warn(const match::MatchResults& results, const Log& log) {
  const auto note = [&](std::uint64_t count, std::string_view what) {
    if (count > 0) log.note(fmt::format("games {}: {}", what, count));
  };
  note(results.unfinished, "left out for having no result");
  note(results.of_others, "left out for being between other players");
  note(results.uses_pairs() ? results.game_count() - results.paired : 0,
       "left out of the Elo for having no partner");
  note(results.repeats(), "left out of the Elo for repeating another");
}

match::MatchResults read_match(const InputOptions& input, const Options& options, const Log& log) {
  match::Tally tally(options.player);
  const match::MatchResults& results = tally.results();
  GameReader games(input, {.annotations = false}, log);
  while (const auto game = games.next()) {
    tally.add(*game);
    if (options.stop_early && results.game_count() % 2 == 0 &&
        options.test->decide(results.counts()) != Sprt::Decision::Undecided)
      break;
  }
  games.stop_early();
  if (results.game_count() == 0)
    throw Error("no finished game" + (options.player.empty() ? "" : " of " + excerpt(options.player)));
  warn(results, log);
  return results;
}

// Each file is a match, named as the file is without its folder and endings.
std::vector<match::NamedMatch> read_matches(const Options& options, const Log& log) {
  std::vector<match::NamedMatch> matches;
  InputOptions input = options.input;
  for (const std::string& path : options.input.paths) {
    input.paths = {path};
    const std::string name = path == "-" ? "stdin" : path.substr(path.rfind('/') + 1);
    matches.push_back({name.substr(0, name.find('.')), read_match(input, options, log)});
  }
  return matches;
}

int run(Command& command) {
  const Options options = parse_options(command);
  if (options.ratings) {
    constexpr std::array kWriters{match::rating_report_text, match::rating_report_json, match::rating_table};
    GameReader games(options.input, {.tags = false, .annotations = false}, command.log());
    write_file(options.output,
               kWriters[static_cast<std::size_t>(options.format)](match::rate_players(games, command.log())));
    return 0;
  }
  if (options.format >= ReportFormat::Tsv) {
    const auto table = options.format == ReportFormat::Tsv ? match::match_table : match::rounds_table;
    write_file(options.output, table(read_matches(options, command.log())));
    return 0;
  }
  const std::optional<Sprt>& test = options.test;
  const match::MatchResults results = read_match(options.input, options, command.log());
  try {
    write_file(options.output, options.format == ReportFormat::Json ? match_report_json(results, test)
                                                                    : match_report_text(results, test));
  } catch (const OutputClosed&) {
    // Exit status 0 would pass for an accepted test.
    if (!test && !options.gate) throw;
  }
  if (options.gate) return estimate_elo(results.counts()).shows_gain() ? 0 : 4;
  const auto decision = test ? test->decide(results.counts()) : Sprt::Decision::Accepted;
  if (decision == Sprt::Decision::Undecided) return 4;
  return decision == Sprt::Decision::Rejected ? 3 : 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
