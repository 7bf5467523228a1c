#include "match/score_games.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.hpp"
#include "chess/movegen.hpp"
#include "formats/pgn/writer.hpp"
#include "games/quality.hpp"
#include "games/shares.hpp"
#include "match/player.hpp"
#include "match/referee.hpp"
#include "match/retry.hpp"

namespace plypipe::match {
namespace {

struct ScoredGame {
  Game game;
  std::string place;
  std::string trouble;  // Why the game has not been scored.
  bool engine_failed = false;
  std::size_t searched = 0, unscored = 0;  // Positions, and those of them for which the engine gave no score.

  std::vector<Review> reviews;
};

void normalise(MoveShares& shares) {
  float total = 0;
  for (const MoveShare& entry : shares) total += entry.share;
  for (MoveShare& entry : shares) entry.share /= total;
}

// A model that ranks moves by probability gives the shares itself. Scores become shares as selfplay draws
// lines.
MoveShares shares_in(engine::Answer answer, const ScoreSettings& settings) {
  std::erase_if(answer.ranked, [](const engine::RankedMove& line) { return !line.share && !line.score; });
  answer.ranked.resize(std::min(answer.ranked.size(), settings.shares));
  MoveShares shares;
  for (const engine::RankedMove& line : answer.ranked) {
    const double odds =
        line.share ? *line.share : odds_of(*line.score, *answer.ranked[0].score, settings.temperature);
    shares.emplace_back(line.move, static_cast<float>(odds));
  }
  normalise(shares);
  return shares;
}

// `lead` is by how many temperatures the played move counts as better than the search's best.
void share_with_played(MoveShares& shares, Move played, double lead) {
  constexpr double kLargestLead = 3, kSmallestLead = -5;
  if (shares.empty() || shares.front().move == played) return;
  std::erase_if(shares, [played](const MoveShare& entry) { return entry.move == played; });
  if (lead >= kSmallestLead)
    shares.emplace_back(played,
                        shares.front().share * static_cast<float>(std::exp(std::min(lead, kLargestLead))));
  normalise(shares);
}

// Searches the positions of one game in turn.
class GameScorer {
 public:
  GameScorer(ScoredGame& scored, engine::Engine& engine, const ScoreSettings& settings)
      : scored_(scored), game_(scored.game), engine_(engine), settings_(settings), evals_(game_.evals) {
    evals_.resize(game_.moves.size());
    shares_.resize(settings.shares > 0 ? game_.moves.size() : 0);
    scored.searched = scored.unscored = 0;
  }

  std::size_t plies_done() const {
    return request_.game.moves.size() - (request_.game.moves.empty() ? 0 : 1);
  }

  void run() {
    tensors::PositionFilter filter(settings_.drop, game_.start);
    visit(filter, game_.is_position ? &game_.position_eval : nullptr);
    for (std::size_t ply = 0; ply < game_.moves.size(); ++ply) {
      request_.game.play(game_.moves[ply]);
      filter.reach(request_.game.now);
      visit(filter, &evals_[ply]);
    }
    game_.evals = evals_;
    if (!shares_.empty()) set_move_shares(game_, shares_);
  }

 private:
  void visit(const tensors::PositionFilter& filter, std::optional<Eval>* eval) {
    const auto score_before = std::exchange(score_, std::nullopt);
    const Position& position = request_.game.now;
    const std::size_t played = request_.game.moves.size();
    const Move next = played < game_.moves.size() ? game_.moves[played] : Move{};
    const std::size_t earlier = game_.is_position ? 2 * position.move_number() - 2 : plies_done();
    const bool wants_eval = eval != nullptr && !(settings_.keep_evals && *eval);
    if ((!wants_eval && played >= shares_.size()) || filter.drops(position, next, earlier)) return;

    const MoveList legal = legal_moves(position);
    if (legal.empty()) {
      if (wants_eval) *eval = position.in_check() ? kMated : Eval{};
      return;
    }
    request_.candidates.assign(legal.begin(), legal.end());
    request_.asked = std::chrono::steady_clock::now();
    const engine::Answer answer = engine_.analyse(request_);
    if (played < shares_.size()) shares_[played] = shares_in(answer, settings_);
    score_ = answer.score;
    if (settings_.played_favour && score_before && score_ && !shares_.empty()) {
      const int loss = score_before->rank() + score_->rank();  // The two scores are for opposite sides.
      share_with_played(shares_[played - 1], game_.moves[played - 1],
                        (*settings_.played_favour - loss) / settings_.temperature);
    }
    if (!wants_eval) return;
    ++scored_.searched;
    scored_.unscored += answer.score ? 0 : 1;
    if (answer.score) *eval = answer.score->for_white(position.mover());
  }

  ScoredGame& scored_;
  Game& game_;
  engine::Engine& engine_;
  const ScoreSettings& settings_;
  engine::Request request_{.game = {game_.start}, .limits = settings_.limits};
  std::vector<std::optional<Eval>> evals_;
  std::vector<MoveShares> shares_;
  std::optional<engine::MoverScore> score_;  // Of the latest position, if it was searched.
};

std::vector<Review> review(const Game& game, engine::Engine& engine, const engine::Limits& limits) {
  std::vector<Review> reviews(game.moves.size());
  History so_far{game.start};
  for (std::size_t i = 0; i < game.moves.size(); so_far.play(game.moves[i++])) {
    const auto quality = quality_of(game, i);
    if (!quality || quality->judgment == Judgment::None) continue;
    // The best of the other moves, as a shallow search may well prefer the one that then proved bad.
    engine::Request request = engine::request_for(so_far, limits);
    request.restricted = std::erase(request.candidates, game.moves[i]) > 0;
    reviews[i] = {quality->judgment, request.candidates.empty() ? Move{} : engine.analyse(request).move};
    if (reviews[i].better == game.moves[i]) reviews[i].better = {};
  }
  return reviews;
}

void score(ScoredGame& scored, engine::Engine& engine, const ScoreSettings& settings, const Log& log) {
  Game& game = scored.game;
  if (game.start.chess960() && !engine.plays_chess960()) scored.trouble = "the engine does not play Chess960";
  if (!is_fit_for_engines(game.start)) scored.trouble = "too many pieces for an engine";
  if (!scored.trouble.empty()) return;

  FailurePlace place(settings.retries);
  with_retries(settings.retries, scored.place, log, [&] {
    engine.new_game();
    GameScorer scorer(scored, engine, settings);
    try {
      scorer.run();
      if (settings.annotate) scored.reviews = review(game, engine, settings.limits);
    } catch (const engine::EngineFailure& failure) {
      if (!place.is_certain_after(scorer.plies_done())) throw;
      scored.trouble = failure.what();
      scored.engine_failed = true;
    }
  });
}

}  // namespace

void score_games(const InputOptions& input, const ScoreSettings& settings, Output& out, const Log& log) {
  PerThread<engine::Engine> engines(settings.jobs, [&] {
    auto engine = with_retries(settings.retries, "at the start", log, settings.engine);
    if (settings.shares > 1 && engine->options().find("MultiPV") != nullptr)
      engine->set_option("MultiPV", std::to_string(settings.shares));
    return engine;
  });
  engines[0];  // Bad settings show at once, even if no game comes.

  FailureStreak streak([&](std::string_view record) { out.write(record); });
  const auto work = [&](const Game& game, ScoredGame& scored, Job job) {
    scored = {game, fmt::format("game {}", job.number)};
    score(scored, engines[job.thread], settings, log);
  };
  std::uint64_t unscored = 0, searched = 0;
  const auto emit = [&](const ScoredGame& scored) {
    if (input.strict && scored.unscored > 0) throw Error(scored.place, "the engine gave no score");
    unscored += scored.unscored;
    searched += scored.searched;
    if (!scored.trouble.empty()) {
      if (input.strict) throw Error(scored.place, scored.trouble);
      log.note(fmt::format("{}: {}; not scored", scored.place, scored.trouble));
    }
    std::string record;
    settings.annotate ? append_pgn(record, scored.game, scored.reviews)
                      : append_game(record, scored.game, settings.format);
    scored.engine_failed ? streak.failed(record, scored.trouble) : streak.succeeded(record);
    return true;
  };
  GameReader games(input, {}, log);
  out.write(format_header(settings.format));
  map_games<ScoredGame>(games, settings.jobs, {work, emit, [&out] { out.flush(); }}, log);
  streak.finish();
  if (unscored > 0 && unscored == searched) throw Error("the engine gave no score for any position");
  if (unscored > 0)
    log.note(fmt::format("the engine gave no score for {} of {} positions, whose evals stay as they were",
                         unscored, searched));
}

}  // namespace plypipe::match
