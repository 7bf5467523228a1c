#include "rating/rater.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "base/error.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "formats/reader.hpp"

namespace plypipe::rating {
namespace {

constexpr std::size_t kGamesEach = 10;

// One feature reads the rating, with an error of 100 that is the player's and one of 300 that is the game's.
std::vector<RatedFeatures> simulated(std::size_t players, Seed seed) {
  Random random(seed);
  std::vector<RatedFeatures> examples;
  for (std::size_t player = 0; player < players; ++player) {
    const double rating = 1500 + 300 * random.normal(), seems = rating + 100 * random.normal();
    for (std::size_t game = 0; game < kGamesEach; ++game) {
      RatingFeatures features{std::vector<double>(Rater::kFeatures), 40 + random.below(40)};
      features.values[0] = 1;
      features.values[1] = seems + 300 * random.normal() - 1500;
      examples.push_back({features, rating, player, examples.size()});
    }
  }
  return examples;
}

}  // namespace

TEST_CASE("a rater's intervals cover 80% of new players, from one game and from ten") {
  const Rater rater = fit_rater(simulated(2000, Seed{1})).rater;
  CHECK(std::abs(std::sqrt(rater.player_variance) - 100) < 15);
  const auto examples = simulated(3000, Seed{2});
  for (const std::size_t games : {std::size_t{1}, kGamesEach}) {
    double covered = 0, squares = 0;
    for (std::size_t first = 0; first < examples.size(); first += kGamesEach) {
      RatingGuess guess;
      for (std::size_t i = first; i < first + games; ++i) guess.add(rater, examples[i].features);
      const auto [rating, low, high] = guess.result(rater);
      covered += examples[first].rating >= low && examples[first].rating <= high ? 1 : 0;
      squares += std::pow(rating - examples[first].rating, 2);
    }
    const double noise = 100 * 100 + 300.0 * 300 / static_cast<double>(games);
    CHECK(std::abs(covered / 3000 - 0.8) < 0.04);
    CHECK(squares / 3000 == doctest::Approx(1 / (1 / noise + 1.0 / 300 / 300)).epsilon(0.12));
  }
}

TEST_CASE("without players of many games, pooled intervals still cover") {
  auto singles = simulated(300, Seed{4});
  for (RatedFeatures& example : singles) example.player = example.game;
  const Rater rater = fit_rater(singles).rater;
  const auto examples = simulated(1000, Seed{5});
  double covered = 0;
  for (std::size_t first = 0; first < examples.size(); first += kGamesEach) {
    RatingGuess guess;
    for (std::size_t i = first; i < first + kGamesEach; ++i) guess.add(rater, examples[i].features);
    const auto [rating, low, high] = guess.result(rater);
    covered += examples[first].rating >= low && examples[first].rating <= high ? 1 : 0;
  }
  CHECK(covered / 1000 >= 0.8);
}

TEST_CASE("features that are only noise are not said to beat the mean") {
  auto examples = simulated(10, Seed{6});
  Random random(Seed{7});
  for (RatedFeatures& example : examples)
    for (double& value : std::span(example.features.values).subspan(1)) value = random.normal();
  const auto [rater, error] = fit_rater(examples);
  CHECK(error > std::sqrt(rater.variance));
}

TEST_CASE("a rater needs enough ratings, and different ones") {
  auto examples = simulated(20, Seed{3});
  CHECK_THROWS_AS(fit_rater(std::span(examples).first(30)), Error);
  for (RatedFeatures& example : examples) example.rating = 1500;
  CHECK_THROWS_AS(fit_rater(examples), Error);
}

TEST_CASE("in floats, the stored policy of version 1 gives the probabilities and ratings that it gave") {
  const Log log = Log::silent();
  const std::string want = open_text("testdata/policy/model-v1.want", log).read_to_end();
  std::vector<double> wanted, given;
  for (const std::string_view word : split_words(want))
    if (const auto number = parse_number<double>(word)) wanted.push_back(*number);

  const policy::QuantisedModel model(policy::load_model("testdata/policy/model-v1.safetensors.zst"));
  policy::Predictor predictor(model, policy::Predictor::Precision::Float);
  const Game game = *GameReader({{"testdata/sample.pgn"}}, {}, log).next();
  for (History so_far; const Move move : game.moves) {
    policy::Conditions conditions = policy::conditions_of(game, so_far.now.mover());
    conditions.player = model.floats.own.player;
    const policy::State& state = predictor.follow(so_far);
    given.push_back(std::exp(
        predictor.log_probabilities(state, conditions)[state.turn().find(move) - state.turn().moves.data()]));
    so_far.play(move);
  }
  for (const RatingFeatures& features : rating_features(predictor, game.start, game.moves, game.result)) {
    RatingGuess guess;
    guess.add(*model.floats.rater, features);
    given.push_back(guess.result(*model.floats.rater).rating);
  }

  REQUIRE(given.size() == wanted.size());
  for (std::size_t i = 0; i < given.size(); ++i)
    CHECK(given[i] / wanted[i] == doctest::Approx(1).epsilon(0.001).scale(0));
}

}  // namespace plypipe::rating
