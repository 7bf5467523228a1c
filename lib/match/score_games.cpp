#include "match/score_games.hpp"

#include <fmt/core.h>

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "chess/outcome.hpp"
#include "match/evals.hpp"
#include "match/failure_streak.hpp"
#include "match/referee.hpp"
#include "match/retry.hpp"

namespace plypipe {
namespace {

constexpr unsigned kGamesAheadPerJob = 32;

struct Job {
  std::uint64_t number = 0;
  std::optional<double> share_read;
  Game game;
  std::string trouble;  // Why the game has not been scored.
  bool engine_failed = false;

  std::string place() const { return fmt::format("game {}", number); }
};

// One job's engine.
class Scorer {
 public:
  Scorer(const ScoreSettings& settings, const Log& log)
      : settings_(settings), log_(log), engine_(settings.engine) {}

  void score(Job& job) {
    job.trouble = objection(job.game.start);
    if (!job.trouble.empty()) return;
    FailurePlace place(settings_.retries);
    with_retries(settings_.retries, job.place(), log_, [&] {
      engine_.new_game();
      std::vector<std::optional<Eval>> evals;
      try {
        append_evals(job.game, evals);
        job.game.evals = std::move(evals);
      } catch (const EngineFailure& failure) {
        if (!place.is_certain_after(evals.size())) throw;
        job.trouble = failure.what();
        job.engine_failed = true;
      }
    });
  }

 private:
  std::string objection(const Position& start) const {
    if (!is_fit_for_engines(start)) return "too many pieces for an engine";
    if (start.chess960() && engine_.listed("UCI_Chess960") == nullptr)
      return "the engine does not play Chess960";
    return {};
  }

  void append_evals(const Game& game, std::vector<std::optional<Eval>>& evals) {
    GameSoFar so_far{game.start};
    for (const Move move : game.moves) {
      so_far.play(move);
      const bool keep = settings_.keep_evals && !game.evals.empty() && game.evals[evals.size()];
      evals.push_back(keep ? game.evals[evals.size()] : eval_at(so_far));
    }
  }

  std::optional<Eval> eval_at(const GameSoFar& game) {
    if (!has_legal_move(game.now)) return game.now.in_check() ? kMated : Eval{};
    const auto score = engine_.search(game, settings_.limits).score();
    if (!score) return std::nullopt;
    return eval_of(*score, game.now.mover());
  }

  const ScoreSettings& settings_;
  const Log& log_;
  EngineClient engine_;
};

}  // namespace

void score_games(const GameInput& input, const ScoreSettings& settings, Output& out, const Log& log) {
  std::vector<std::unique_ptr<Scorer>> scorers(settings.jobs);
  const auto scorer = [&](unsigned thread) -> Scorer& {
    const auto start = [&] { return std::make_unique<Scorer>(settings, log); };
    if (!scorers[thread]) scorers[thread] = with_retries(settings.retries, "at the start", log, start);
    return *scorers[thread];
  };
  scorer(0);  // Bad settings show at once, even if no game comes.

  GameReader games(input, {}, log);
  Progress progress(log, "games");
  FailureStreak streak([&](std::string_view record) {
    out.write(record);
    out.flush();
  });
  std::uint64_t count = 0;
  const auto read = [&](Job& job) {
    std::optional<Game> game = games.next();
    if (game) job = {++count, games.share_read(), std::move(*game)};
    return game.has_value();
  };
  const auto deliver = [&](Job& job) {
    if (!job.trouble.empty()) {
      if (input.strict) throw Error(job.place(), job.trouble);
      log.note(fmt::format("{}: {}; not scored", job.place(), job.trouble));
    }
    std::string record;
    append_game(record, job.game, settings.format);
    job.engine_failed ? streak.failed(record, job.trouble) : streak.succeeded(record);
    progress.update(job.number, job.share_read);
    return true;
  };
  out.write(format_header(settings.format));
  ordered_map<Job>(
      {settings.jobs, kGamesAheadPerJob}, read, [&](Job& job, unsigned thread) { scorer(thread).score(job); },
      deliver);
  streak.finish();
}

}  // namespace plypipe
