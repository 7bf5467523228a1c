#include "match/score_games.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "games/formats/pgn/writer.hpp"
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

std::optional<Eval> eval_at(const History& game, engine::Engine& engine, const engine::Limits& limits) {
  if (!has_legal_move(game.now)) return game.now.in_check() ? kMated : Eval{};
  const auto score = engine.analyse(engine::request_for(game, limits)).score;
  if (!score) return std::nullopt;
  return score->for_white(game.now.mover());
}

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
    scored.searched = scored.unscored = 0;
    std::vector<std::optional<Eval>> evals;
    try {
      History so_far{game.start};
      if (game.is_position && !(settings.keep_evals && game.position_eval)) {
        const auto eval = eval_at(so_far, engine, settings.limits);
        scored.searched = 1;
        scored.unscored = eval ? 0 : 1;
        if (eval) game.position_eval = eval;
      }
      for (const Move move : game.moves) {
        so_far.play(move);
        const bool keep = settings.keep_evals && !game.evals.empty() && game.evals[evals.size()];
        scored.searched += !keep && has_legal_move(so_far.now) ? 1 : 0;
        evals.push_back(keep ? game.evals[evals.size()] : eval_at(so_far, engine, settings.limits));
      }
      for (std::size_t ply = 0; ply < evals.size(); ++ply) {
        scored.unscored += evals[ply] ? 0 : 1;
        if (!evals[ply] && !game.evals.empty()) evals[ply] = game.evals[ply];
      }
      game.evals = evals;
      if (settings.annotate) scored.reviews = review(game, engine, settings.limits);
    } catch (const engine::EngineFailure& failure) {
      if (!place.is_certain_after(evals.size())) throw;
      scored.trouble = failure.what();
      scored.engine_failed = true;
    }
  });
}

}  // namespace

void score_games(const InputOptions& input, const ScoreSettings& settings, Output& out, const Log& log) {
  PerThread<engine::Engine> engines(
      settings.jobs, [&] { return with_retries(settings.retries, "at the start", log, settings.engine); });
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
