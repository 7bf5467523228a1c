#include "match/match.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/log.hpp"
#include "base/text.hpp"
#include "io/journal.hpp"
#include "io/output.hpp"
#include "match/hall.hpp"
#include "match/retry.hpp"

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
  const engine::Spec& spec = player.engine;
  spec.model.empty() ? add("command", spec.command) : add("model", spec.model);
  add("files", files);
  add("name", player.name + (player.rating ? fmt::format(" (rated {})", *player.rating) : ""));
  std::string listed;
  for (const auto& [name, value] : spec.options) listed += fmt::format("[{}={}]", name, value);
  add("options", listed);
  add("nodes", or_none(player.limits.nodes));
  add("depth", or_none(player.limits.depth));
  add("movetime", player.limits.move_time ? std::to_string(player.limits.move_time->count()) : "none");
  add("tc", player.time_control ? player.time_control->text() : "none");
  add("multipv", std::to_string(player.lines));
  add("temperature", fmt::format("{}", player.temperature));
}

class Match {
 public:
  Match(const Settings& settings, unsigned jobs, GameFormat format, const Log& log)
      : settings_(settings),
        jobs_(jobs),
        format_(format),
        log_(log),
        openings_(settings.openings, settings.seed, log),
        hall_(settings, openings_, log) {
    const std::uint64_t needed = settings.paired ? (settings.games + 1) / 2 : settings.games;
    if (const auto count = openings_.count(); count && *count < needed)
      log.note(fmt::format("only {} of {} openings differ, so games may repeat; see --random-plies", *count,
                           needed));
  }

  std::vector<std::string> description() const {
    std::vector<std::string> settings = describe(settings_, openings_);
    settings.push_back(fmt::format("format={}", static_cast<int>(format_)));
    return settings;
  }

  // Plays the games of the shard that follow the first `done`.
  void play(std::uint64_t done, const std::function<void(std::string_view)>& write) {
    FailureStreak streak(write);
    if (done > 0) streak.assume_success();
    Progress progress(log_, "games");
    std::uint64_t finished = 0;
    const std::uint64_t games = size() - std::min(done, size());
    const auto number_of = [&](std::uint64_t index) {
      return (done + index) * settings_.shard.count + settings_.shard.number - 1;
    };
    hall_.play({games, number_of, format_, jobs_}, [&](const FinishedGame& game) {
      deliver(game, streak);
      ++finished;
      progress.update(finished, static_cast<double>(finished) / static_cast<double>(games));
    });
    streak.finish();
    if (helped_games_ > 0)
      log_.note(fmt::format(
          "the model {} moved for a player in {} of {} games; see the tags WhiteFallback and BlackFallback",
          helper_, helped_games_, games));
  }

 private:
  std::uint64_t size() const {
    return (settings_.games + settings_.shard.count - settings_.shard.number) / settings_.shard.count;
  }

  void deliver(const FinishedGame& job, FailureStreak& streak) {
    if (const auto& [white, black] = job.played.stand_ins; white || black) {
      helper_ = white ? white->name : black->name;
      ++helped_games_;
    }
    if (job.played.ending == Ending::IllegalMove && !std::exchange(saw_illegal_move_, true))
      log_.note(fmt::format("game {}: the first lost by an illegal move, {}", job.number + 1,
                            excerpt(job.played.cause)));
    if (job.played.ending != Ending::Abandoned) {
      streak.succeeded(job.record);
      return;
    }
    log_.note(fmt::format("game {}: {}; it forfeits", job.number + 1, job.played.cause));
    streak.failed(job.record, job.played.cause);
  }

  const Settings& settings_;
  unsigned jobs_;
  GameFormat format_;
  const Log& log_;
  Openings openings_;
  Hall hall_;
  std::string_view helper_;
  std::uint64_t helped_games_ = 0;
  bool saw_illegal_move_ = false;
};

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
  for (const int side : {0, 1}) {
    const char* role = side == 0 ? "engine" : "opponent";
    if (!settings.named_files[side].empty())
      out.push_back(fmt::format("{} models={}", role, settings.named_files[side]));
    if (!settings.helpers[side].empty())
      out.push_back(fmt::format("{} fallback={}", role, settings.helpers[side]));
  }
  return out;
}

void run_match(const Settings& settings, unsigned jobs, const MatchOutput& output, const Log& log) {
  const bool journaled = can_have_journal(output.path);
  if (output.resume != Resume::No && !journaled) throw UsageError("--resume needs -o with a regular file");
  Match match(settings, jobs, output.format, log);
  if (journaled) {
    Journal journal(output.path, match.description(), output.resume);
    if (journal.size() > 0) log.note(fmt::format("resuming after {} games", journal.size()));
    match.play(journal.size(), [&](std::string_view record) { journal.append(record); });
    journal.publish(format_header(output.format));
    return;
  }
  Output out(output.path);
  out.write(format_header(output.format));
  match.play(0, [&](std::string_view record) {
    out.write(record);
    out.flush();
  });
  out.finish();
}

}  // namespace plypipe::match
