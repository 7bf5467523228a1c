#include "cli/filter_options.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "cli/options.hpp"
#include "games/values.hpp"
#include "io/encoding.hpp"

namespace plypipe::cli {
namespace {

// An option whose entries come separated by commas, in several options, or both.
template <class T, class Read>
void add_list(Command& command, std::string_view name, std::vector<T>& list, const Read& read,
              const std::string& help) {
  const auto read_all = [&list, read = std::function(read)](std::string_view text) {
    for (const std::string_view entry : split(text, ',')) list.push_back(read(trim(entry)));
  };
  command.repeated(name, "LIST", read_all, help);
}

void add_range(Command& command, std::string_view name, std::optional<Range>& range, std::string_view help) {
  command.custom(name, "LO:HI", [&range](auto text) { range = parse_range(text, {0, 1'000'000}); }, help);
}

void add_names(Command& command, std::string_view name, std::vector<std::string>& names,
               std::string_view help) {
  command.repeated(name, "NAME", [&names](auto text) { names.push_back(fold_case(trim(text))); }, help);
}

void add_presence(Command& command, std::string_view name, select::Presence& presence,
                  std::string_view help) {
  command.choice(name, presence,
                 {{"any", select::Presence::Any},
                  {"only", select::Presence::Only},
                  {"exclude", select::Presence::Exclude}},
                 help);
}

// "FIRST:LAST", with either left out, or one value for both.
template <class Read>
select::PrefixRange parse_prefix_range(std::string_view text, const Read& read) {
  const auto ends = split(text, ':');
  if (ends.size() > 2 || text.empty()) throw UsageError(excerpt(text) + " is not of the form FIRST:LAST");
  select::PrefixRange range{ends.front().empty() ? "" : read(ends.front()),
                            ends.back().empty() ? "" : read(ends.back())};
  if (!range.holds(range.first)) throw UsageError(excerpt(text) + " ends before it starts");
  return range;
}

std::string date_prefix(std::string_view text) {
  const std::string date = parse_date(text);
  if (date.empty()) throw UsageError(excerpt(text) + " is not a date like 2022, 2022-09 or 2022-09-07");
  return date.substr(0, date.find(".??"));
}

std::string eco_prefix(std::string_view text) {
  const char letter = text.empty() ? ' ' : to_lower(text.front());
  if (letter < 'a' || letter > 'e' || text.size() > 3 || !std::all_of(text.begin() + 1, text.end(), is_digit))
    throw UsageError(excerpt(text) + " is not an ECO code or the start of one");
  return static_cast<char>(letter - 'a' + 'A') + std::string(text.substr(1));
}

select::PrefixRange parse_eco_range(std::string_view text) {
  std::string range(text);
  std::replace(range.begin(), range.end(), '-', ':');
  return parse_prefix_range(range, eco_prefix);
}

Result result_named(std::string_view text) {
  auto result = parse_result(text);
  if (!result) result = parse_winner(text);
  if (!result) throw UsageError(excerpt(text) + " is not one of 1-0, 0-1, 1/2-1/2, *, white, black, draw");
  return *result;
}

void add_criteria(Command& command, select::Criteria& criteria) {
  add_range(command, "elo", criteria.elo, "both ratings are in this range; either end may be left out");
  add_range(command, "white-elo", criteria.white_elo, "White's rating is");
  add_range(command, "black-elo", criteria.black_elo, "Black's rating is");
  add_names(command, "player", criteria.players,
            "either player has this name, in any letter case; may be repeated");
  add_names(command, "white", criteria.whites, "White has");
  add_names(command, "black", criteria.blacks, "Black has");
  command.custom(
      "date", "FIRST:LAST",
      [&criteria](auto text) { criteria.dates = parse_prefix_range(text, date_prefix); },
      "played within these years, months or days, as in 2021:2022-06");
  command.list("speed", criteria.speeds, kSpeedNames, "");
  add_list(command, "result", criteria.results, result_named,
           "any of 1-0, 0-1, 1/2-1/2, * (or white, black, draw)");
  command.suggest(std::array<std::string_view, 4>{"1-0", "0-1", "1/2-1/2", "*"});
  add_list(command, "eco", criteria.ecos, parse_eco_range,
           "ECO codes, starts of codes or ranges, as in C50,D3,B20:B99");
  add_range(command, "plies", criteria.plies, "the game is this long");
  command.list("ending", criteria.endings, kEndingClassNames, "");
  add_presence(command, "bots", criteria.bots, "games with a bot");
  add_presence(command, "ids", criteria.ids, "games with an id");
  add_presence(command, "chess960", criteria.chess960, "Chess960 games");
  add_presence(command, "set-up", criteria.set_up, "games from a set-up position");
  add_presence(command, "evals", criteria.evals, "games with evals");
  add_presence(command, "clocks", criteria.clocks, "games with clocks");
  command.repeated(
      "position", "FEN", [&criteria](auto text) { criteria.positions.emplace_back(text); },
      "the game reaches this position; may be repeated");
  add_list(
      command, "material", criteria.materials,
      [](std::string_view text) { return select::MaterialPattern(text); },
      "the game reaches this material, as in KRPvKR");
  command.repeated(
      "tag", "NAME=VALUE", [&criteria](auto text) { criteria.tags.emplace_back(text); },
      "a tag has this value; NAME~PART holds this text; may be repeated");
}

void add_partition(Command& command, select::Partition& partition) {
  using Unit = select::Partition::Unit;
  command.number("sample", "SHARE", partition.sample, 0, 1, "keep this share of the games");
  add_shard(command, partition.shard);
  command.list("split", partition.sides, select::Partition::kSideNames,
               "the sides of a split to keep; several go to -o NAME-{}.jsonl");
  command.choice("split-by", partition.split_by,
                 {{"game", Unit::Game}, {"id", Unit::Id}, {"player", Unit::Player}, {"date", Unit::Date}},
                 "what must not be on both sides");
  command.number("test-share", "SHARE", partition.test_share, 0, 1, "share of those on the test side");
  command.number("valid-share", "SHARE", partition.valid_share, 0, 1, "share of those on the valid side");
  command.custom(
      "test-from", "DATE", [&partition](auto text) { partition.test_from = date_prefix(text); },
      "split at a date: the test side starts here");
  command.custom(
      "valid-from", "DATE", [&partition](auto text) { partition.valid_from = date_prefix(text); },
      "and the valid side here, before it");
  add_seed(command, partition.seed);
}

}  // namespace

void add_sorting_memory(Command& command, std::size_t& mib) {
  command.number("memory", "MIB", mib, 1, 1 << 20, "memory for ordering games; more of them wait on disk");
}

void add_filter_options(Command& command, select::Filter& filter) {
  using Dedupe = select::Filter::Dedupe;
  using Overlap = select::Exclusions::Overlap;
  add_criteria(command, filter.criteria);
  command.repeated(
      "not-in", "FILE", [&filter](auto path) { filter.not_in.emplace_back(path); },
      "drop and count the games that are also in FILE; may be repeated");
  command.choice("not-in-by", filter.overlap,
                 {{"game", Overlap::Game},
                  {"id", Overlap::Id},
                  {"moves", Overlap::Moves},
                  {"position", Overlap::Position},
                  {"player", Overlap::Player}},
                 "what such games share");
  add_partition(command, filter.partition);
  command.flag("invert", filter.invert, "keep the games that the options above would drop");
  command.repeated(
      "dedupe", "", [&filter](auto) { filter.dedupe = std::max(filter.dedupe, Dedupe::ByGame); },
      "drop later copies of a game");
  command.repeated(
      "dedupe-moves", "", [&filter](auto) { filter.dedupe = Dedupe::ByMoves; },
      "drop games with the same moves as an earlier one, whoever played them");
  command.flag("shuffle", filter.shuffle, "write the games in a random order");
  add_sorting_memory(command, filter.memory_mib);
  command.number("balance", "N", filter.quotas.per_band, 1, 1'000'000'000'000,
                 "keep at most N games of each rating band");
  command.number("rating-band", "N", filter.quotas.band_width, 1, 10'000, "width of those bands");
  command.number("per-player", "N", filter.quotas.per_player, 1, 1'000'000'000'000,
                 "keep at most N games of each player");
  command.number("limit", "N", filter.limit, 0, std::numeric_limits<std::uint64_t>::max(),
                 "stop after writing N games");
  command.custom(
      "portion", "I/N", [&filter](auto text) { filter.portion = parse_shard(text); },
      "write only part I of N of what all the other options keep");
}

void finish_filter_options(Command& command, select::Filter& filter, const std::string& output) {
  for (const std::string name : {"split-by", "test-share", "valid-share", "test-from"})
    command.require(name, "split");
  for (const std::string name : {"split-by", "test-share", "valid-share"})
    command.refuse_both("test-from", name);
  command.require("valid-from", "test-from");
  command.require("not-in-by", "not-in");
  command.require("memory", "shuffle");
  command.require("rating-band", "balance");

  select::Partition& partition = filter.partition;
  partition.seed_is_chosen = command.given("seed");
  const auto count = [&](select::Partition::Side side) { return std::ranges::count(partition.sides, side); };
  if (count(select::Partition::Side::Valid) > 0 && !command.given("valid-share") &&
      !command.given("valid-from"))
    throw UsageError("--split valid needs --valid-share or --valid-from");
  if (partition.test_share + partition.valid_share > 1)
    throw UsageError("--test-share and --valid-share add up to more than 1");
  if (command.given("valid-from") && partition.valid_from >= partition.test_from)
    throw UsageError("--valid-from must be before --test-from");
  if (std::ranges::any_of(partition.sides, [&](auto side) { return count(side) > 1; }))
    throw UsageError("--split names a side twice");
  const bool names_side = output.find("{}") != std::string::npos;
  if (partition.sides.size() == 1 && names_side && filter.invert)
    throw UsageError("{} in -o stands for the side's name, and --invert keeps the other sides");
  if (partition.sides.size() > 1 && (filter.invert || !names_side))
    throw UsageError(
        "several sides need -o with {} for the side's name, as in -o games-{}.jsonl, and no --invert");
  for (std::size_t i = 0; names_side && i < partition.sides.size(); ++i)
    command.paths().add(PathRoles::Role::Output, "an output",
                        select::path_of_side(output, partition.sides[i]));
}

}  // namespace plypipe::cli
