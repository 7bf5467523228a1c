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

template <class Enum>
void add_named_list(Command& command, std::string_view name, std::vector<Enum>& list, Names names) {
  const auto read = [names](std::string_view word) { return one_of<Enum>(names, lower_case(word)); };
  add_list(command, name, list, read, "any of " + join(names, ", "));
}

void add_range(Command& command, std::string_view name, std::optional<Range>& range, std::string_view help) {
  command.custom(name, "LO:HI", [&range](auto text) { range = parse_range(text, {0, 1'000'000}); }, help);
}

void add_names(Command& command, std::string_view name, std::vector<std::string>& names,
               std::string_view help) {
  const auto read = [&names](std::string_view text) {
    if (trim(text).empty()) throw UsageError("the name is empty");
    names.push_back(fold_case(trim(text)));
  };
  command.repeated(name, "NAME", read, help);
}

void add_presence(Command& command, std::string_view name, Presence& presence, std::string_view help) {
  command.choice(name, presence,
                 {{"any", Presence::Any}, {"only", Presence::Only}, {"exclude", Presence::Exclude}}, help);
}

// "FIRST:LAST", with either left out, or one value for both.
template <class Read>
PrefixRange parse_prefix_range(std::string_view text, const Read& read) {
  const auto ends = split(text, ':');
  if (ends.size() > 2 || text.empty()) throw UsageError(excerpt(text) + " is not of the form FIRST:LAST");
  PrefixRange range{ends.front().empty() ? "" : read(ends.front()),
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

PrefixRange parse_eco_range(std::string_view text) {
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

void add_criteria(Command& command, Criteria& criteria) {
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
  add_named_list(command, "speed", criteria.speeds, kSpeedNames);
  add_list(command, "result", criteria.results, result_named,
           "any of 1-0, 0-1, 1/2-1/2, * (or white, black, draw)");
  add_list(command, "eco", criteria.ecos, parse_eco_range,
           "ECO codes, starts of codes or ranges, as in C50,D3,B20:B99");
  add_range(command, "plies", criteria.plies, "the game is this long");
  add_named_list(command, "ending", criteria.endings, kEndingClassNames);
  add_presence(command, "bots", criteria.bots, "games with a bot");
  add_presence(command, "chess960", criteria.chess960, "Chess960 games");
  add_presence(command, "set-up", criteria.set_up, "games from a set-up position");
  add_presence(command, "evals", criteria.evals, "games with evals");
  add_presence(command, "clocks", criteria.clocks, "games with clocks");
}

void add_partition(Command& command, Partition& partition) {
  using Side = Partition::Side;
  using Unit = Partition::Unit;
  command.number("sample", "SHARE", partition.sample, 0, 1, "keep this share of the games");
  add_shard(command, partition.shard);
  command.choice("split", partition.split, {{"train", Side::Train}, {"test", Side::Test}},
                 "keep one side of a split");
  command.choice("split-by", partition.split_by,
                 {{"game", Unit::Game}, {"player", Unit::Player}, {"date", Unit::Date}},
                 "what must not be on both sides");
  command.number("test-share", "SHARE", partition.test_share, 0, 1, "share of those on the test side");
  add_seed(command, partition.seed);
}

}  // namespace

void add_filter_options(Command& command, Filter& filter) {
  using Dedupe = Filter::Dedupe;
  add_criteria(command, filter.criteria);
  add_partition(command, filter.partition);
  command.flag("invert", filter.invert, "keep the games that the options above would drop");
  command.repeated(
      "dedupe", "", [&filter](auto) { filter.dedupe = std::max(filter.dedupe, Dedupe::ByGame); },
      "drop later copies of a game");
  command.repeated(
      "dedupe-moves", "", [&filter](auto) { filter.dedupe = Dedupe::ByMoves; },
      "drop games with the same moves as an earlier one, whoever played them");
  command.number("limit", "N", filter.limit, 0, std::numeric_limits<std::uint64_t>::max(),
                 "stop after writing N games");
}

void check_filter_options(const Command& command) {
  for (const std::string name : {"split-by", "test-share"}) command.require(name, "split");
}

}  // namespace plypipe::cli
