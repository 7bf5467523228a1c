#include "match/game.hpp"

#include <algorithm>

#include "chess/movegen.hpp"
#include "chess/outcome.hpp"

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

std::chrono::microseconds time_taken(const engine::Request& request, const engine::Answer& answer) {
  if (answer.think_time) return *answer.think_time;
  return std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now() - request.asked);
}

}  // namespace

GameInPlay::GameInPlay(const GamePlan& plan, Random random)
    : plan_(plan),
      random_(random),
      referee_(plan.opening.start, plan.adjudication),
      request_{.game = plan.opening, .random = &random_} {
  const auto& [white, black] = plan.seats;
  record().white_elo = white.player->new_game(white.wanted_elo);
  record().black_elo =
      black.player == white.player ? record().white_elo : black.player->new_game(black.wanted_elo);
  for (const Color color : {White, Black})
    if (const auto& control = plan.seats[color].time_control) clocks_[color].emplace(*control);
  for (const Move move : plan.opening.moves) referee_.play(move);
  record().evals.resize(plan.opening.moves.size());
  record().clocks.resize(plan.opening.moves.size());
  verdict_ = referee_.verdict();
  pose_request();
}

std::optional<PlayedGame> GameInPlay::advance(engine::Batch& batch) {
  while (!verdict_) {
    const Seat& seat = plan_.seats[request_.game.now.mover()];
    if (seat.waits_in_batches && seat.player->prepare(request_, batch)) return std::nullopt;
    verdict_ = take_turn();
    pose_request();
  }
  record().start = referee_.game().start;
  record().moves = referee_.game().moves;
  record().result = verdict_->result;
  played_.ending = verdict_->ending;
  drop_if_all_missing(record().evals);
  drop_if_all_missing(record().clocks);
  return std::move(played_);
}

void GameInPlay::pose_request() {
  const Color mover = request_.game.now.mover();
  const MoveList legal = legal_moves(request_.game.now);
  request_.candidates.assign(legal.begin(), legal.end());
  request_.opponent_rating = record().elo(~mover);
  engine::Limits& limits = request_.limits = plan_.seats[mover].player->settings().limits;
  request_.speed = clocks_[mover] ? speed_of(plan_.seats[mover].time_control->text()) : Speed::Unknown;
  if (!clocks_[mover]) return;
  const GameClock &own = *clocks_[mover], &other = clocks_[~mover] ? *clocks_[~mover] : own;
  limits.time_left = own.left();
  limits.increment = own.increment();
  limits.moves_to_go = own.moves_to_go();
  limits.opponent_time_left = other.left();
  limits.opponent_increment = other.increment();
  limits.margin = plan_.time_margin;
}

Verdict GameInPlay::flag_fall(Color mover) const {
  return {cannot_mate(referee_.game().now, ~mover) ? Result::Draw : win_for(~mover), Ending::TimeForfeit};
}

std::optional<Verdict> GameInPlay::take_turn() {
  const Color mover = referee_.game().now.mover();
  const Seat& seat = plan_.seats[mover];
  Player& player = *seat.player;
  std::optional<GameClock>& clock = clocks_[mover];
  engine::Answer answer;
  try {
    if (seat.forgets) player.new_game(seat.wanted_elo);
    request_.asked = std::chrono::steady_clock::now();
    answer = player.play(request_);
  } catch (const engine::EngineFailure& failure) {
    if (clock && dynamic_cast<const engine::EngineTimeout*>(&failure) != nullptr) return flag_fall(mover);
    played_.cause = failure.what();
    return Verdict{win_for(~mover), Ending::Abandoned};
  }
  if (!answer.stand_in.empty() && !played_.stand_ins[mover])
    played_.stand_ins[mover] = StandIn{answer.stand_in, request_.game.moves.size() + 1};
  if (answer.decision == engine::Decision::Resign) return Verdict{win_for(~mover), Ending::Resignation};
  if (answer.decision == engine::Decision::AgreeDraw &&
      plan_.seats[~mover].player->engine().agrees_to_draws())
    return Verdict{Result::Draw, Ending::Agreement};
  if (clock && !clock->spend(time_taken(request_, answer), plan_.time_margin)) return flag_fall(mover);
  if (!answer.move) {
    played_.cause = answer.unmasked ? answer.unmasked->text : "0000";
    return Verdict{win_for(~mover), Ending::IllegalMove};
  }

  std::optional<Eval> opinion;
  if (answer.score) opinion = answer.score->for_white_after_move(mover);
  referee_.play(answer.move, opinion);
  request_.game.play(answer.move);
  record().evals.push_back(player.scores_its_moves() ? eval_to_record(opinion, referee_.game().now)
                                                     : std::nullopt);
  record().clocks.push_back(clock ? std::optional(clock->left()) : std::nullopt);
  return referee_.verdict();
}

}  // namespace plypipe::match
