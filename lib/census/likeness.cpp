#include "census/likeness.hpp"

#include <array>
#include <cmath>
#include <map>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "chess/phase.hpp"
#include "games/moves.hpp"
#include "games/quality.hpp"
#include "io/tsv.hpp"
#include "stats/intervals.hpp"

namespace plypipe::census {
namespace {

constexpr std::array<std::string_view, 10> kMeasureNames{
    "cp_loss",         "blunder_percent",        "openings_in_100", "resigned_percent",
    "drawn_percent",   "flagged_percent",        "opening_seconds", "middlegame_seconds",
    "endgame_seconds", "longest_opening_seconds"};
constexpr std::size_t kOpeningPlies = 4;
constexpr int kGamesDrawn = 100;

// The chance that kGamesDrawn of `all` games hold one of `some`.
double chance_of_drawing(double some, double all) {
  double missing = 1;
  for (int drawn = 0; drawn < kGamesDrawn && missing > 0; ++drawn) missing *= 1 - some / (all - drawn);
  return 1 - missing;
}

// The different openings to expect in kGamesDrawn of the games, which unlike a plain count does not depend
// on how many there are. This is rarefaction, with the jackknife's interval.
Estimate opening_variety(const std::map<std::uint64_t, double>& games_by_opening) {
  double games = 0, openings = 0, variance = 0;
  for (const auto& [opening, count] : games_by_opening) games += count;
  if (games < kGamesDrawn) return {};
  for (const auto& [opening, count] : games_by_opening) openings += chance_of_drawing(count, games);
  if (games == kGamesDrawn) return {openings};

  const auto loss_without_one = [games](double count) {
    return chance_of_drawing(count, games - 1) - chance_of_drawing(count - 1, games - 1);
  };
  double mean_loss = 0;
  for (const auto& [opening, count] : games_by_opening) mean_loss += count / games * loss_without_one(count);
  for (const auto& [opening, count] : games_by_opening)
    variance += count * std::pow(loss_without_one(count) - mean_loss, 2) * (games - 1) / games;
  const double margin = kZ95 * std::sqrt(variance);
  return {openings, std::max(openings - margin, 1.0), std::min<double>(openings + margin, kGamesDrawn)};
}

Estimate in_percent(const ClusteredMean& trials) {
  const auto [value, low, high] = trials.share();
  return {100 * value, 100 * low, 100 * high};
}

struct UseOfTime {
  ClusteredMean flagged, longest_in_opening;
  std::array<ClusteredMean, kPhaseNames.size()> seconds;

  void add(Cluster cluster, const Game& game) {
    if (game.clocks.empty()) return;
    flagged.add(cluster, ending_of(game) == Ending::TimeForfeit);
    std::optional<double> longest;
    Position position = game.start;
    Phase phase = Phase::Opening;
    for (std::size_t index = 0; index < game.moves.size(); position.play(game.moves[index++])) {
      phase = phase_at(position, phase);
      const auto spent = seconds_spent(game, index);
      if (spent) seconds[static_cast<std::size_t>(phase)].add(cluster, *spent);
      if (phase == Phase::Opening) longest = std::max(longest, spent);
    }
    if (longest) longest_in_opening.add(cluster, *longest);
  }
};

std::array<Estimate, kMeasureNames.size()> measure_games(InputOptions input, const std::string& path,
                                                         const Log& log) {
  input.paths = {path};
  ClusteredMean loss, blunders, resigned, drawn;
  UseOfTime time;
  std::map<std::uint64_t, double> games_by_opening;
  GameReader games(input, {}, log);
  for (std::uint64_t number = 0; const auto game = games.next(); ++number) {
    const Cluster cluster{number};
    for (std::size_t index = 0; index < game->moves.size(); ++index) {
      const auto quality = quality_of(*game, index);
      if (!quality) continue;
      loss.add(cluster, quality->centipawn_loss);
      blunders.add(cluster, quality->judgment == Judgment::Blunder);
    }
    const auto opening = std::span(game->moves).first(std::min(game->moves.size(), kOpeningPlies));
    if (!opening.empty())
      ++games_by_opening[hash_bytes(bytes_of_all(opening),
                                    static_cast<std::uint64_t>(position_key(game->start)))];
    resigned.add(cluster, ending_of(*game) == Ending::Resignation);
    drawn.add(cluster, game->result == Result::Draw);
    time.add(cluster, *game);
  }
  return {loss.mean(),
          in_percent(blunders),
          opening_variety(games_by_opening),
          in_percent(resigned),
          in_percent(drawn),
          in_percent(time.flagged),
          time.seconds[0].mean(),
          time.seconds[1].mean(),
          time.seconds[2].mean(),
          time.longest_in_opening.mean()};
}

}  // namespace

std::string likeness_table(std::span<const std::string> labels, const InputOptions& input, const Log& log) {
  std::string out = "rating\tmeasure\tpeople\tlow\thigh\tmodel\tmodel_low\tmodel_high\twithin\n";
  for (std::size_t pair = 0; pair < labels.size(); ++pair) {
    const auto of_people = measure_games(input, input.paths[2 * pair], log),
               of_model = measure_games(input, input.paths[2 * pair + 1], log);
    for (std::size_t measure = 0; measure < kMeasureNames.size(); ++measure) {
      const Estimate people = of_people[measure], model = of_model[measure];
      if (std::isnan(people.value) || std::isnan(model.value)) continue;
      TsvRow row(out);
      row.add(labels[pair]).add(kMeasureNames[measure]);
      for (const auto& [value, low, high] : {people, model}) row.add(value, 1).add(low, 1).add(high, 1);
      constexpr double kRoundingNoise = 1e-9;
      const bool within =
          model.value >= people.low - kRoundingNoise && model.value <= people.high + kRoundingNoise;
      row.add(std::isnan(people.low) ? "" : within ? "yes" : "no").end();
    }
  }
  return out;
}

}  // namespace plypipe::census
