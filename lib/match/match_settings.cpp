#include "match/match_settings.hpp"

#include <fmt/core.h>

#include "base/version.hpp"
#include "uci/engine_command.hpp"

namespace plypipe {
namespace {

template <class T>
std::string or_none(const std::optional<T>& value) {
  return value ? std::to_string(*value) : "none";
}

void describe_player(const PlayerSettings& player, std::string_view role, std::vector<std::string>& out) {
  const auto add = [&](std::string_view name, const std::string& value) {
    out.push_back(fmt::format("{} {}={}", role, name, value));
  };
  const auto& [command, options, timeout] = player.engine;
  add("command", command);
  add("files", built_in_player(command) ? "none" : fmt::format("{:016x}", hash_engine_files(command)));
  add("name", player.name);
  std::string listed;
  for (const auto& [name, value] : options) listed += fmt::format("[{}={}]", name, value);
  add("options", listed);
  add("nodes", or_none(player.limits.nodes));
  add("depth", or_none(player.limits.depth));
  add("movetime", player.limits.move_time ? std::to_string(player.limits.move_time->count()) : "none");
  add("tc", player.time_control ? player.time_control->text() : "none");
  add("multipv", std::to_string(player.lines));
  add("temperature", fmt::format("{}", player.temperature));
}

}  // namespace

std::vector<std::string> describe(const MatchSettings& settings, const Openings& openings) {
  const Adjudication& rules = settings.adjudication;
  const auto& elo = settings.elo_range;
  std::vector<std::string> out = {
      fmt::format("version={}", kVersion),
      fmt::format("games={}", settings.games),
      fmt::format("seed={}", static_cast<std::uint64_t>(settings.seed)),
      fmt::format("shard={}/{}", settings.shard.number, settings.shard.count),
      fmt::format("two-sided={}", settings.two_sided),
      fmt::format("paired={}", settings.paired),
      "elo-range=" + (elo ? fmt::format("{}:{}", elo->least, elo->most) : "none"),
      fmt::format("book={:016x}", openings.book_hash()),
      fmt::format("random-plies={}", settings.openings.plies_drawn()),
      fmt::format("chess960={}", settings.openings.chess960),
      fmt::format("resign={} for {}", or_none(rules.resign_score), rules.resign_moves),
      fmt::format("draw={} for {} after {}", or_none(rules.draw_score), rules.draw_moves, rules.draw_after),
      "max-plies=" + or_none(rules.max_plies),
      fmt::format("time-margin={}", settings.time_margin.count()),
  };
  describe_player(settings.players[0], "engine", out);
  describe_player(settings.players[1], "opponent", out);
  return out;
}

}  // namespace plypipe
