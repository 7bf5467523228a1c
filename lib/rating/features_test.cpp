#include "rating/features.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "base/text.hpp"
#include "games/reader.hpp"

namespace plypipe::rating {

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
