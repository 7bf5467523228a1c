#include "review/peers.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "chess/movegen.hpp"
#include "io/model_file.hpp"

namespace plypipe::review {
namespace {

constexpr int kStepAbove = 200;
// An unlikely move weighs little, and is mostly bad for a plain reason. One rating decides which moves are
// likely, so that the searches stay the same when a guess of the rating changes.
constexpr int kUsualRating = 1600;
constexpr double kLikely = 0.03, kEffortIfLikely = 3, kEffortIfUnlikely = 0.2;

// By how much the model overstates people's mistakes: it spreads its doubt over moves that a strong player
// sees through. Fitted to the ratios that pipelines/bench/review.bench gives on training games without it.
double overstatement_at(int rating, Speed speed) {
  if (speed == Speed::UltraBullet || speed == Speed::Bullet) return 1.05;  // Nobody has time to see through.
  const double at_1600 = speed == Speed::Blitz ? 0.14 : speed >= Speed::Classical ? 0.505 : 0.205;
  return std::exp(at_1600 + 0.0004 * (std::clamp(rating, 1000, 2400) - 1600));
}

// Lowers the odds of a mistake by that factor.
double calibrated_chance(double chance, double overstatement) {
  return chance / (chance + std::max(1 - chance, 0.0) / overstatement);
}

}  // namespace

std::optional<int> lichess_rating(const Game& game, Color side) {
  const auto names_a_place = [](std::string_view text) { return !text.empty() && text != "?"; };
  const std::string_view place = names_a_place(game.tag("Link")) ? game.tag("Link") : game.tag("Site");
  return names_a_place(place) && !contains_ignoring_case(place, "lichess") ? std::nullopt : game.elo(side);
}

std::unique_ptr<const policy::QuantisedModel> Peers::load_model() {
  const std::string path = shipped_model("human");
  if (path.empty()) throw Error("the shipped model human is missing, which tells how people play");
  return std::make_unique<const policy::QuantisedModel>(policy::load_model(path));
}

int Peers::rating_of(const Game& game, Color side) {
  if (const auto known = lichess_rating(game, side)) return *known;
  rating::RatingGuess guess;
  add_to_guess(guess, game, side);
  return rating_from(guess);
}

void Peers::add_to_guess(rating::RatingGuess& guess, const Game& game, Color side) {
  guess.add(rater_, rating::rating_features(predictor_, game.start, game.moves, game.result)[side]);
}

int Peers::rating_from(const rating::RatingGuess& guess) const {
  return static_cast<int>(std::lround(guess.result(rater_).rating));
}

std::vector<double> Peers::probabilities(const policy::State& state, const Game& game, std::size_t played,
                                         int rating) {
  policy::Conditions conditions = policy::conditions_of(rating, game.date, game.time_control);
  conditions.clocks = clocks_before(game, played);
  std::vector<double> shares;
  for (const float logarithm : predictor_.log_probabilities(state, conditions))
    shares.push_back(std::exp(logarithm));
  return shares;
}

std::optional<PeerPlay> Peers::play(const Game& game, const History& so_far, int rating,
                                    const Verdict& verdict, Judge& judge) {
  const policy::State& state = predictor_.follow(so_far);
  const std::vector<double> own = probabilities(state, game, so_far.moves.size(), rating);
  const std::vector<double> above = probabilities(state, game, so_far.moves.size(), rating + kStepAbove);
  const std::vector<double> usual = probabilities(state, game, so_far.moves.size(), kUsualRating);
  const MoveList legal = legal_moves(so_far.now);
  PeerPlay peers{};
  for (std::size_t i = 0; i < own.size(); ++i) {
    const Move move = legal[i];
    MoveQuality quality{};
    if (move == verdict.played.moves[0]) {
      quality = verdict.quality;
    } else if (move != verdict.best.moves[0]) {
      const auto line =
          judge.line_of(so_far, move, usual[i] >= kLikely ? kEffortIfLikely : kEffortIfUnlikely);
      if (!line) return std::nullopt;
      quality = quality_beside(verdict.best, *line, so_far.now.mover());
      // So quick a search does not find a long mate again.
      if (quality.loss < kInaccuracy && !is_short_mate(verdict.best.score)) quality.judgment = Judgment::None;
    }
    peers.expected_loss += own[i] * quality.loss;
    if (quality.judgment != Judgment::None) continue;
    peers.chance += own[i];
    peers.chance_above += above[i];
  }
  const Speed speed = speed_of(game.time_control);
  return PeerPlay{peers.expected_loss / overstatement_at(rating, speed),
                  calibrated_chance(peers.chance, overstatement_at(rating, speed)),
                  calibrated_chance(peers.chance_above, overstatement_at(rating + kStepAbove, speed))};
}

}  // namespace plypipe::review
