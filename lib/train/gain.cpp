#include "train/gain.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/hash.hpp"
#include "stats/intervals.hpp"

namespace plypipe::train {
namespace {

constexpr std::size_t kMostGames = 2000;  // More would only cost time.
constexpr std::size_t kFewestGames = 10;
constexpr int kPastOpening = 11;

struct AccuracyGain {
  ClusteredMean before, after, gain;

  std::string line(std::string_view what) const {
    const Estimate points = gain.mean();
    const std::string interval = std::isnan(points.low) ? ""
                                                        : fmt::format(" (95% interval {:+.1f} to {:+.1f})",
                                                                      100 * points.low, 100 * points.high);
    return fmt::format("{}: {:.1f}% of {} moves matched before, {:.1f}% now; gain {:+.1f} points{}", what,
                       100 * before.mean().value, gain.count(), 100 * after.mean().value, 100 * points.value,
                       interval);
  }
};

}  // namespace

GainReport::GainReport(Evaluate evaluate, Spool& held_out)
    : evaluate_(std::move(evaluate)), held_out_(held_out), before_(guesses()) {}

GainReport::Guesses GainReport::guesses() const {
  Guesses all;
  KeySet seen;
  held_out_.flush();
  held_out_.each_record([&](std::string_view record) {
    if (all.size() < kMostGames && seen.insert(hash_bytes(record))) all.push_back(evaluate_(record));
  });
  return all;
}

std::vector<std::string> GainReport::lines() const {
  const Guesses now = guesses();
  AccuracyGain all, late;
  for (std::size_t game = 0; game < now.size(); ++game)
    for (std::size_t i = 0; i < now[game].size(); ++i) {
      const auto add = [was = before_[game][i].right, is = now[game][i].right, game](AccuracyGain& to) {
        to.before.add(Cluster{game}, was);
        to.after.add(Cluster{game}, is);
        to.gain.add(Cluster{game}, int{is} - int{was});
      };
      add(all);
      if (now[game][i].ply >= kPastOpening) add(late);
    }
  if (all.gain.count() == 0) return {"no move was held out, so the gain is unknown"};
  std::vector lines{all.line(fmt::format("{} held-out games, all plies", now.size()))};
  if (late.gain.count() > 0) lines.push_back(late.line(fmt::format("from ply {}", kPastOpening)));
  if (now.size() < kFewestGames)
    lines.push_back(fmt::format("fewer than {} held-out games are too few to judge by", kFewestGames));
  if (!(all.gain.mean().low > 0))
    lines.emplace_back("no gain over the base model can be told from chance; more games would help");
  return lines;
}

}  // namespace plypipe::train
