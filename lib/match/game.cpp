#include "match/game.hpp"

#include <algorithm>

#include "chess/outcome.hpp"
#include "match/player.hpp"

namespace plypipe::match {
namespace {

template <class T>
void drop_if_all_missing(std::vector<std::optional<T>>& entries) {
  if (std::none_of(entries.begin(), entries.end(), [](const auto& entry) { return entry.has_value(); }))
    entries.clear();
}

// The engine's score, unless the board knows better.
std::optional<Eval> eval_to_record(std::optional<Eval> opinion, const Position& reached) {
  if (is_checkmate(reached)) return kMated;
  return opinion == kMated ? std::nullopt : opinion;
}

class GameInPlay {
 public:
  GameInPlay(const GamePlan& plan, Random random)
      : plan_(plan), random_(random), referee_(plan.opening.start, plan.adjudication) {
    const auto& [white, black] = plan.seats;
    record().white_elo = white.player->new_game(white.wanted_elo);
    record().black_elo =
        black.player == white.player ? record().white_elo : black.player->new_game(black.wanted_elo);
    for (const Color color : {White, Black})
      if (const auto& control = plan.seats[color].time_control) clocks_[color].emplace(*control);
    for (const Move move : plan.opening.moves) referee_.play(move);
    record().evals.resize(plan.opening.moves.size());
    record().clocks.resize(plan.opening.moves.size());
  }

  PlayedGame play() && {
    std::optional<Verdict> verdict = referee_.verdict();
    while (!verdict) verdict = take_turn();
    record().start = referee_.game().start;
    record().moves = referee_.game().moves;
    record().result = verdict->result;
    played_.ending = verdict->ending;
    drop_if_all_missing(record().clocks);
    return std::move(played_);
  }

 private:
  Game& record() { return played_.game; }

  engine::Limits limits_for(Color mover) const {
    engine::Limits limits = plan_.seats[mover].player->settings().limits;
    if (!clocks_[mover]) return limits;
    const GameClock &own = *clocks_[mover], &other = clocks_[~mover] ? *clocks_[~mover] : own;
    limits.time_left = own.left();
    limits.increment = own.increment();
    limits.moves_to_go = own.moves_to_go();
    limits.opponent_time_left = other.left();
    limits.opponent_increment = other.increment();
    limits.margin = plan_.time_margin;
    return limits;
  }

  Verdict flag_fall(Color mover) const {
    return {cannot_mate(referee_.game().now, ~mover) ? Result::Draw : win_for(~mover), Ending::TimeForfeit};
  }

  std::optional<Verdict> take_turn() {
    const Color mover = referee_.game().now.mover();
    Player& player = *plan_.seats[mover].player;
    std::optional<GameClock>& clock = clocks_[mover];
    engine::Answer answer;
    const auto asked = std::chrono::steady_clock::now();
    try {
      answer = player.play(referee_.game(), limits_for(mover), random_);
    } catch (const engine::EngineFailure& failure) {
      if (clock && dynamic_cast<const engine::EngineTimeout*>(&failure) != nullptr) return flag_fall(mover);
      played_.cause = failure.what();
      return Verdict{win_for(~mover), Ending::Abandoned};
    }
    const auto elapsed =
        std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now() - asked);
    if (clock && !clock->spend(elapsed, plan_.time_margin)) return flag_fall(mover);
    if (!answer.move) {
      played_.cause = answer.unmasked ? answer.unmasked->text : "0000";
      return Verdict{win_for(~mover), Ending::IllegalMove};
    }

    std::optional<Eval> opinion;
    if (answer.score) opinion = answer.score->for_white_after_move(mover);
    referee_.play(answer.move, opinion);
    record().evals.push_back(player.scores_its_moves() ? eval_to_record(opinion, referee_.game().now)
                                                       : std::nullopt);
    record().clocks.push_back(clock ? std::optional(clock->left()) : std::nullopt);
    return referee_.verdict();
  }

  const GamePlan& plan_;
  Random random_;
  Referee referee_;
  std::array<std::optional<GameClock>, 2> clocks_;
  PlayedGame played_;
};

}  // namespace

PlayedGame play_game(const GamePlan& plan, Random random) { return GameInPlay(plan, random).play(); }

}  // namespace plypipe::match
