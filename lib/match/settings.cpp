#include "match/settings.hpp"

#include <fmt/core.h>

namespace plypipe::match {
namespace {

// Journals and sets hold this, so it changes only if the same settings would give other games.
constexpr std::string_view kRulesVersion = "0.1.0";

template <class T>
std::string or_none(const std::optional<T>& value) {
  return value ? std::to_string(*value) : "none";
}

void describe_player(const PlayerSettings& player, const std::string& files, std::string_view role,
                     std::vector<std::string>& out) {
  const auto add = [&](std::string_view name, const std::string& value) {
    out.push_back(fmt::format("{} {}={}", role, name, value));
  };
  const auto& [command, model, options, timeout] = player.engine;
  model.empty() ? add("command", command) : add("model", model);
  add("files", files);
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

std::vector<std::string> describe(const Settings& settings, const Openings& openings) {
  const Adjudication& rules = settings.adjudication;
  const auto& elo = settings.elo_range;
  std::vector<std::string> out = {
      fmt::format("version={}", kRulesVersion),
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
  describe_player(settings.players[0], settings.fingerprints[0], "engine", out);
  describe_player(settings.players[1], settings.fingerprints[1], "opponent", out);
  return out;
}

}  // namespace plypipe::match
