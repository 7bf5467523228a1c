#include "rating/guess.hpp"

#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <unordered_map>

#include "base/hash.hpp"
#include "base/log.hpp"
#include "base/parallel.hpp"
#include "io/tsv.hpp"
#include "policy/train/dataset.hpp"
#include "rating/rater.hpp"

namespace plypipe::rating {
namespace {

struct FeaturisedGame {
  Game game;

  std::array<RatingFeatures, 2> features;
};

// Featurises games on all threads, and visits them in order.
void each_featurised_game(const policy::Model& model, const InputOptions& input, const Log& log,
                          const std::function<void(const FeaturisedGame&)>& visit) {
  const policy::QuantisedModel quantised(model);
  PerThread<policy::Predictor> predictors(input.threads,
                                          [&] { return std::make_unique<policy::Predictor>(quantised); });
  const auto work = [&](const Game& game, FeaturisedGame& featurised, Job job) {
    featurised = {game, rating_features(predictors[job.thread], game.start, game.moves, game.result)};
    if (game.id.empty()) featurised.game.id = std::to_string(job.number);
  };
  const auto emit = [&](const FeaturisedGame& featurised) {
    visit(featurised);
    return true;
  };
  GameReader games(input, {.tags = false, .annotations = false}, log);
  map_games<FeaturisedGame>(games, input.threads, {work, emit}, log);
}

struct Mean {
  double sum = 0, count = 0;

  void add(std::optional<int> value) {
    sum += value.value_or(0);
    count += value ? 1 : 0;
  }
  double value() const { return count > 0 ? sum / count : NAN; }
};

// What is known of a player, from one game or many.
struct PlayerEstimate {
  std::string id;
  std::array<std::size_t, 2> games{};  // By colour.
  Mean opponent, actual;
  RatingGuess guess;

  void add(const policy::Rater& rater, const FeaturisedGame& featurised, Color side) {
    ++games[side];
    opponent.add(featurised.game.elo(~side));
    actual.add(featurised.game.elo(side));
    guess.add(rater, featurised.features[side]);
  }

  TsvRow& write(TsvRow& row, const policy::Rater& rater) const {
    const auto [rating, low, high] = guess.result(rater);
    row.add(id).add(games[Black] == 0 ? "white" : (games[White] == 0 ? "black" : "both"));
    return row.add(opponent.value(), 0).add(actual.value(), 0).add(rating, 0).add(low, 0).add(high, 0);
  }
};

constexpr std::string_view kColumns = "id\tside\topponent\tactual\tpredicted\tlow\thigh";

}  // namespace

void guess_by_game(const policy::Model& model, const InputOptions& input, Output& out, const Log& log) {
  const policy::Rater& rater = model.rater.value();
  out.write(fmt::format("{}\n", kColumns));
  each_featurised_game(model, input, log, [&](const FeaturisedGame& featurised) {
    std::string rows;
    for (const Color side : {White, Black}) {
      PlayerEstimate estimate{featurised.game.id};
      estimate.add(rater, featurised, side);
      TsvRow row(rows);
      estimate.write(row, rater).end();
    }
    out.write(rows);
    out.flush();
  });
}

void guess_by_player(const policy::Model& model, const InputOptions& input,
                     std::optional<std::size_t> most_games, Output& out, const Log& log) {
  const policy::Rater& rater = model.rater.value();
  std::vector<PlayerEstimate> estimates;
  std::unordered_map<std::uint64_t, std::size_t> places;
  KeySet seen;  // A copy of a game would narrow the interval for nothing.
  std::size_t nameless = 0;
  each_featurised_game(model, input, log, [&](const FeaturisedGame& featurised) {
    for (const Color side : {White, Black}) {
      const std::string& name = featurised.game.player(side);
      nameless += name.empty() ? 1 : 0;
      if (name.empty() ||
          !seen.insert(scramble(hash_of_play(featurised.game) + side) ^ train::name_key(name)))
        continue;
      const auto [place, is_new] = places.try_emplace(train::name_key(name), estimates.size());
      if (is_new) estimates.push_back({name});
      PlayerEstimate& estimate = estimates[place->second];
      if (estimate.games[White] + estimate.games[Black] != most_games) estimate.add(rater, featurised, side);
    }
  });
  if (nameless > 0) log.note(fmt::format("left out {} sides whose player has no name", nameless));

  std::string rows = fmt::format("{}\tgames\n", kColumns);
  for (const PlayerEstimate& estimate : estimates) {
    TsvRow row(rows);
    estimate.write(row, rater).add(estimate.games[White] + estimate.games[Black]).end();
  }
  out.write(rows);
}

policy::Rater fit_rater(const policy::Model& model, const InputOptions& input, const Log& log) {
  std::vector<RatedFeatures> examples;
  KeySet seen;  // A copy of a game counts once.
  each_featurised_game(model, input, log, [&](const FeaturisedGame& featurised) {
    for (const Color side : {White, Black}) {
      const std::string& name = featurised.game.player(side);
      const std::uint64_t play = hash_of_play(featurised.game);
      const auto rating = featurised.game.elo(side);
      if (rating && seen.insert(scramble(play + 2 * *rating + side) ^ train::name_key(name)))
        examples.push_back({featurised.features[side], static_cast<double>(*rating),
                            name.empty() ? examples.size() : train::name_key(name), play});
    }
  });
  const auto [rater, error] = fit_rater(examples);
  log.note(
      fmt::format("{} ratings with a mean of {:.0f} and a deviation of {:.0f}; on games held out of the fit, "
                  "it is off by {:.0f}",
                  examples.size(), rater.mean, std::sqrt(rater.variance), error));
  return rater;
}

}  // namespace plypipe::rating
