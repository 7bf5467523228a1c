#include "select/sort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>

#include "games/values.hpp"
#include "io/encoding.hpp"
#include "io/sorter.hpp"
#include "select/criteria.hpp"

namespace plypipe::select {
namespace {

// No key is the start of another, so keys can be joined, and turned round by their complement.
constexpr char kUnknownMark = 0, kNumberMark = 1, kTextMark = 2;

std::string number_key(double number) {
  const auto bits = std::bit_cast<std::uint64_t>(number + 0);
  return kNumberMark + sort_key(number < 0 ? ~bits : bits | std::uint64_t{1} << 63);
}

// A run of digits counts as a number, so 1.2 comes before 1.10.
std::string text_key(std::string_view text) {
  if (means_unknown(text)) return {kUnknownMark};
  std::string key{kTextMark};
  const std::string folded = fold_case(text);
  for (auto at = folded.begin(); at != folded.end();) {
    if (!is_digit(*at)) {
      key += *at == 0 ? ' ' : *at;
      ++at;
      continue;
    }
    const auto end = std::find_if_not(at, folded.end(), is_digit);
    at = std::find_if(at, end, [](char digit) { return digit != '0'; });
    key.append({'0', static_cast<char>(1 + std::min<std::ptrdiff_t>(end - at, 100))}).append(at, end);
    at = end;
  }
  return key + '\0';
}

// An unknown month or day comes before the known ones.
std::string moment_key(const Game& game) {
  const std::string utc_date = parse_date(game.tag("UTCDate"));
  std::string date = utc_date.empty() ? game.date : utc_date;
  if (date.empty()) return {kUnknownMark};
  std::ranges::replace(date, '?', '0');
  std::string_view time;
  for (const std::string_view name : {"UTCTime", "Time", "StartTime", "GameStartTime", "EndTime"})
    if (time.empty() && !game.tag(name).starts_with('?')) time = game.tag(name);
  return text_key(date) + text_key(time);
}

std::string tag_key(const Game& game, std::string_view lower_name) {
  const std::string value = value_of_tag(game, lower_name);
  const auto number = parse_number<double>(value);
  // A round is no fraction, and a name no number.
  const bool is_text = lower_name == "round" || lower_name == "white" || lower_name == "black";
  return number && std::isfinite(*number) && !is_text ? number_key(*number) : text_key(value);
}

std::string mean_rating_key(const Game& game) {
  const int known = int{game.white_elo.has_value()} + int{game.black_elo.has_value()};
  if (known == 0) return {kUnknownMark};
  return number_key(static_cast<double>(game.white_elo.value_or(0) + game.black_elo.value_or(0)) / known);
}

struct GameKey {
  std::function<std::string(const Game&)> of;
  bool may_be_misspelt = false;
};

GameKey key_named(const std::string& name) {
  if (name == "date") return {moment_key};
  if (name == "elo" || name == "rating") return {mean_rating_key};
  if (name == "plies" || name == "length")
    return {[](const Game& game) { return number_key(static_cast<double>(game.moves.size())); }};
  if (name == "player") return {[](const Game& game) { return text_key(game.white) + text_key(game.black); }};
  // The fields go by their names in our records and options too.
  std::string tag = name == "id" ? "gameid" : name;
  std::erase_if(tag, [](char c) { return c == '-' || c == '_'; });
  constexpr std::array<std::string_view, 9> kFields{
      "gameid", "white", "black", "whiteelo", "blackelo", "result", "timecontrol", "termination", "eco"};
  const bool is_field = find_name(kFields, tag).has_value();
  return {[lower_name = is_field ? tag : name](const Game& game) { return tag_key(game, lower_name); },
          !is_field};
}

std::string complement(std::string_view key) {
  std::string turned(key);
  for (char& byte : turned) byte = static_cast<char>(~byte);
  return turned;
}

// Each game's key ends in its number, which keeps ties in order even where they are picked from the end.
std::vector<std::unique_ptr<Stage>> sorting_stages(const Order& order) {
  std::vector<std::unique_ptr<Stage>> stages;
  const std::size_t memory = (order.memory_mib << 20) / (order.last ? 2 : 1);
  if (order.last)
    stages.push_back(
        ordering([](const Outgoing& game) { return complement(game.sort_key); }, memory, *order.last));
  const auto key_of = [&order](const Outgoing& game) {
    std::string key = order.last ? complement(game.sort_key) : std::string(game.sort_key);
    const std::size_t number = key.size() - sizeof(std::uint64_t);
    return order.reverse ? key.replace(0, number, complement(key.substr(0, number))) : key;
  };
  stages.push_back(ordering(key_of, memory));
  return stages;
}

}  // namespace

void sort_games(const InputOptions& input, const Order& order, GameFormat format, const std::string& path,
                const Log& log) {
  struct Keyed {
    std::string key, record;
  };
  std::vector<GameKey> keys(order.keys.size());
  std::ranges::transform(order.keys, keys.begin(), key_named);
  std::vector<std::atomic<std::uint64_t>> lacking(keys.size());
  const auto work = [&](const Game& game, Keyed& keyed, Job) {
    keyed.key.clear();
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const std::string part = keys[i].of(game);
      if (part.front() == kUnknownMark) lacking[i].fetch_add(1, std::memory_order_relaxed);
      keyed.key += part;
    }
    keyed.record.clear();
    append_game(keyed.record, game, format);
  };
  Outlet outlet(sorting_stages(order), format, path);
  std::uint64_t games = 0;
  const auto emit = [&](Keyed& keyed) {
    outlet.add({keyed.record, keyed.key.append(sort_key(games++))});
    return true;
  };
  map_games<Keyed>(input, {kWholeGame}, {work, emit}, log);

  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (lacking[i] == 0) continue;
    if (lacking[i] == games && keys[i].may_be_misspelt)
      throw Error("no game has the tag " + excerpt(order.keys[i]) +
                  "; --by also takes date, elo, plies and player");
    log.note(fmt::format("{} of {} games lack {}, and count as the lowest", lacking[i].load(), games,
                         excerpt(order.keys[i])));
  }
  outlet.finish(input.threads, log);
}

}  // namespace plypipe::select
