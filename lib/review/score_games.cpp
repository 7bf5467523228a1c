#include "review/score_games.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "evaluation/batches.hpp"
#include "games/quality.hpp"
#include "games/shares.hpp"
#include "match/retry.hpp"
#include "review/annotate.hpp"

namespace plypipe::review {
namespace {

struct ScoredGame {
  std::string record, place;
  std::string trouble;  // Why the game has not been scored.
  bool engine_failed = false;
  std::size_t searched = 0, unscored = 0;  // Positions, and those of them for which the engine gave no score.
};

void normalise(MoveShares& shares) {
  float total = 0;
  for (const MoveShare& entry : shares) total += entry.share;
  for (MoveShare& entry : shares) entry.share /= total;
}

// The same near equality, and beyond that mostly the winning chances. A part stays in proportion, as chances
// alone would not tell how to finish a won game.
engine::MoverScore by_chances(engine::MoverScore score) {
  constexpr double kProportional = 0.25, kMate = 9000, kMoveToMate = 200, kLongestMate = 10;
  const double mate = kMate - kMoveToMate * std::min<double>(std::abs(score.value), kLongestMate);
  const double centipawns = score.is_mate ? (score.value > 0 ? mate : -mate) : score.value;
  const double chances = 2 / kChancesSlope * chances_of(centipawns);
  return {false, static_cast<int>(std::lround(std::lerp(chances, centipawns, kProportional)))};
}

// A search may know how to leave a repetition in time, but a model that learns to enter one does not.
void weigh_by_chances(std::vector<engine::RankedMove>& ranked, const History& game) {
  for (auto& [move, share, score] : ranked) {
    if (!score) continue;
    score = by_chances(*score);
    if (game.repetitions.occurrences(position_key(after(game.now, move))) > 0)
      score->value = std::min(score->value, 0);
  }
}

MoveShares shares_in(std::vector<engine::RankedMove>& ranked, const ScoreSettings& settings) {
  evaluation::keep_best_with_shares(ranked, settings.shares, settings.temperature);
  MoveShares shares;
  for (const engine::RankedMove& line : ranked)
    shares.emplace_back(line.move, static_cast<float>(*line.share));
  normalise(shares);
  return shares;
}

void reweigh(MoveShares& shares, const MoveShares& prior) {
  MoveShares both;
  for (const auto& [move, share] : shares)
    if (const auto known = std::ranges::find(prior, move, &MoveShare::move);
        known != prior.end() && share * known->share > 0)
      both.push_back({move, share * known->share});
  if (both.empty()) return;  // There is no prior, or the engine ignores `searchmoves`.
  normalise(both);
  std::ranges::stable_sort(both, std::greater(), &MoveShare::share);
  shares = std::move(both);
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

// Asks about the positions of one game, and changes the game only when all has gone well.
class GameScorer {
 public:
  GameScorer(Game& game, ScoredGame& scored, const ScoreSettings& settings)
      : game_(game), scored_(scored), settings_(settings), positions_(game.moves.size() + 1) {
    if (game.is_position) positions_[0].eval = game.position_eval;
    for (std::size_t ply = 0; ply < game.evals.size(); ++ply) positions_[ply + 1].eval = game.evals[ply];
    shares_.resize(settings.shares == 0 ? 0 : (game.is_position ? 1 : game.moves.size()));
    if (settings.reweighs) priors_ = move_shares_of(game);
    scored.searched = scored.unscored = 0;
  }

  std::size_t plies_asked() const { return so_far_.moves.size(); }

  void ask(evaluation::Questions& questions) {
    tensors::PositionFilter filter(settings_.drop, game_.start);
    visit(filter, questions);
    for (const Move move : game_.moves) {
      so_far_.play(move);
      filter.reach(so_far_.now);
      visit(filter, questions);
    }
  }

  // Once the questions are settled. With peers it annotates too.
  void finish(engine::Engine& engine, Peers* peers) {
    if (peers != nullptr && !game_.is_position) mark_bad_moves(engine, *peers);
    if (game_.is_position) game_.position_eval = positions_[0].eval;
    game_.evals.resize(game_.moves.size());
    for (std::size_t ply = 0; ply < game_.moves.size(); ++ply) game_.evals[ply] = positions_[ply + 1].eval;
    if (!shares_.empty()) set_move_shares(game_, shares_);
  }

 private:
  struct Scored {
    std::optional<Eval> eval;
    bool wants_eval = false;
    std::optional<engine::MoverScore> score;  // If it was searched.
  };

  void visit(const tensors::PositionFilter& filter, evaluation::Questions& questions) {
    const std::size_t played = so_far_.moves.size();
    const Position& position = so_far_.now;
    const Move next = played < game_.moves.size() ? game_.moves[played] : Move{};
    const std::size_t earlier =
        game_.is_position ? 2 * position.move_number() - 2 : std::max<std::size_t>(played, 1) - 1;
    if (filter.drops(position, next, earlier)) return;
    Scored& here = positions_[played];
    here.wants_eval = (played > 0 || game_.is_position || (settings_.annotate && next)) &&
                      !(settings_.keep_evals && here.eval);
    if (!here.wants_eval && played >= shares_.size()) return;

    if (const MoveList legal = legal_moves(position); !legal.empty()) {
      const MoveList moves = worth_a_search(played, legal);
      questions.ask(
          so_far_, moves, settings_.limits, settings_.shows_record ? &game_ : nullptr,
          [this](const engine::Request& request, engine::Answer& answer) { take(request.game, answer); },
          moves.size() < legal.size());
    } else if (here.wants_eval) {
      here.eval = position.in_check() ? kMated : Eval{};
    }
  }

  MoveList worth_a_search(std::size_t played, const MoveList& legal) const {
    constexpr float kLeastPrior = 0.01F;
    MoveList moves;
    if (played < priors_.size())
      for (const auto& [move, share] : priors_[played])
        if (share >= kLeastPrior) moves.push_back(move);
    return moves.empty() ? legal : moves;
  }

  void take(const History& so_far, engine::Answer& answer) {
    const std::size_t played = so_far.moves.size();
    Scored& here = positions_[played];
    here.score = answer.score;
    if (settings_.by_chances) weigh_by_chances(answer.ranked, so_far);
    if (played < shares_.size()) shares_[played] = shares_in(answer.ranked, settings_);
    if (played < priors_.size()) reweigh(shares_[played], priors_[played]);
    if (settings_.played_favour && played > 0 && positions_[played - 1].score && here.score &&
        !shares_.empty()) {
      // The two scores are for opposite sides.
      const int loss = positions_[played - 1].score->rank() + here.score->rank();
      share_with_played(shares_[played - 1], game_.moves[played - 1],
                        (*settings_.played_favour - loss) / settings_.temperature);
    }
    if (!here.wants_eval) return;
    ++scored_.searched;
    scored_.unscored += answer.score ? 0 : 1;
    if (answer.score) here.eval = answer.score->for_white(so_far.now.mover());
  }

  void mark_bad_moves(engine::Engine& engine, Peers& peers) {
    std::vector<std::optional<Eval>> evals;
    evals.reserve(positions_.size());
    for (const Scored& position : positions_) evals.push_back(position.eval);
    Judge judge(engine, settings_.limits);
    annotate(game_, review_moves(game_, evals, {}, judge, peers));
    for (std::size_t i = 0; i < evals.size(); ++i)
      if (positions_[i].wants_eval) positions_[i].eval = evals[i];
  }

  Game& game_;
  ScoredGame& scored_;
  const ScoreSettings& settings_;
  History so_far_{game_.start};
  std::vector<Scored> positions_;  // By the plies played.
  std::vector<MoveShares> shares_, priors_;
};

// Only an engine that gets one game at a time can fail in a way that is worth another try.
void score_group(std::span<Game> games, std::span<ScoredGame> scored, evaluation::Questions& questions,
                 Peers* peers, const ScoreSettings& settings, const Log& log) {
  match::FailurePlace place(settings.retries);
  match::with_retries(settings.retries, scored[0].place, log, [&] {
    std::deque<GameScorer> scorers;
    for (std::size_t i = 0; i < games.size(); ++i) {
      scored[i].trouble = obstacle_to(questions.engine(), games[i].start);
      if (scored[i].trouble.empty()) scorers.emplace_back(games[i], scored[i], settings);
    }
    if (scorers.empty()) return;
    questions.engine().new_game();
    try {
      for (GameScorer& scorer : scorers) scorer.ask(questions);
      questions.settle();
      for (GameScorer& scorer : scorers) scorer.finish(questions.engine(), peers);
    } catch (const engine::EngineFailure& failure) {
      if (games.size() > 1 || !place.is_certain_after(scorers[0].plies_asked())) throw;
      scored[0].trouble = failure.what();
      scored[0].engine_failed = true;
    }
  });
}

}  // namespace

void score_games(const InputOptions& input, const ScoreSettings& settings, Output& out, const Log& log) {
  PerThread<evaluation::Questions> questions(settings.jobs, [&] {
    auto made = std::make_unique<evaluation::Questions>(
        match::with_retries(settings.retries, "at the start", log, settings.engine));
    made->offer_lines(settings.shares);
    return made;
  });
  const std::size_t batch_size =
      questions[0].engine().batch_size();  // Bad settings show even if no game comes.
  const auto people = settings.annotate ? Peers::load_model() : nullptr;
  PerThread<Peers> peers(settings.jobs, [&] { return std::make_unique<Peers>(*people); });

  const auto work = [&](evaluation::GameGroup& group, std::vector<ScoredGame>& scored, unsigned thread) {
    scored.clear();
    for (std::size_t i = 0; i < group.games.size(); ++i)
      scored.push_back({.place = fmt::format("game {}", group.first_number + i)});
    score_group(group.games, scored, questions[thread], people ? &peers[thread] : nullptr, settings, log);
    for (std::size_t i = 0; i < scored.size(); ++i)
      append_game(scored[i].record, group.games[i], settings.format);
  };
  match::FailureStreak streak([&](std::string_view record) { out.write(record); });
  std::uint64_t unscored = 0, searched = 0;
  const auto emit = [&](const std::vector<ScoredGame>& group) {
    for (const ScoredGame& scored : group) {
      if (input.strict && scored.unscored > 0) throw Error(scored.place, "the engine gave no score");
      unscored += scored.unscored;
      searched += scored.searched;
      if (!scored.trouble.empty()) {
        if (input.strict) throw Error(scored.place, scored.trouble);
        log.note(fmt::format("{}: {}; not scored", scored.place, scored.trouble));
      }
      scored.engine_failed ? streak.failed(scored.record, scored.trouble) : streak.succeeded(scored.record);
    }
  };
  GameReader games(input, kWholeGame, log);
  out.write(format_header(settings.format));
  evaluation::map_groups<std::vector<ScoredGame>>(
      {games, batch_size, [](const Game& game) { return game.moves.size(); }}, settings.jobs, work, emit, out,
      log);
  streak.finish();
  if (unscored > 0 && unscored == searched) throw Error("the engine gave no score for any position");
  if (unscored > 0)
    log.note(fmt::format("the engine gave no score for {} of {} positions, whose evals stay as they were",
                         unscored, searched));
}

}  // namespace plypipe::review
