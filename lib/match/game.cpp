#include "match/game.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "chess/outcome.hpp"
#include "io/encoding.hpp"
#include "match/player.hpp"
#include "match/retry.hpp"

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
      answer = player.play(referee_.game(), limits_for(mover), record().elo(~mover), random_);
    } catch (const engine::EngineFailure& failure) {
      if (clock && dynamic_cast<const engine::EngineTimeout*>(&failure) != nullptr) return flag_fall(mover);
      played_.cause = failure.what();
      return Verdict{win_for(~mover), Ending::Abandoned};
    }
    if (answer.decision == engine::Decision::Resign) return Verdict{win_for(~mover), Ending::Resignation};
    if (answer.decision == engine::Decision::AgreeDraw &&
        plan_.seats[~mover].player->engine().agrees_to_draws())
      return Verdict{Result::Draw, Ending::Agreement};
    const std::chrono::microseconds elapsed =
        answer.think_time
            ? *answer.think_time
            : std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now() - asked);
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

Pairing::Pairing(const Settings& settings, const Openings& openings, const Log& log)
    : settings_(settings), openings_(openings), log_(log) {
  // One process for both colours halves the cost of start-up and of `ucinewgame`, and the memory.
  const bool shared = !settings.two_sided && !settings.elo_range;
  players_[0] = start_player(0);
  players_[1] = shared ? players_[0] : start_player(1);
  for (const int side : {0, 1}) {
    const std::string& given = settings.players[side].name;
    append_utf8(names_[side], given.empty() ? players_[side]->engine().name() : given);
  }
  if (settings.two_sided && names_[0] == names_[1]) names_[1] += " (opponent)";
}

std::unique_ptr<Player> Pairing::start_player(int side) const {
  return with_retries(settings_.retries, "at the start", log_, [&] {
    auto player = std::make_unique<Player>(settings_.players[side], settings_.engines[side]());
    // A range that the engine lacks must show now, not in the one game that draws its end.
    if (const auto& range = settings_.elo_range)
      for (const int elo : {range->least, range->most}) player->new_game(elo);
    return player;
  });
}

Color Pairing::engine_color(std::uint64_t number) const {
  return settings_.two_sided && number % 2 == 1 ? Black : White;
}

PlayedGame Pairing::play(std::uint64_t number) {
  Random random(settings_.seed, number);
  GamePlan plan{.opening = openings_.opening(settings_.paired ? number / 2 : number),
                .adjudication = settings_.adjudication,
                .time_margin = settings_.time_margin};
  for (const int side : {0, 1}) {
    Seat& seat = plan.seats[engine_color(number) ^ side];
    seat = {players_[side].get(), settings_.players[side].time_control};
    if (const auto& range = settings_.elo_range)
      seat.wanted_elo = range->least + static_cast<int>(random.below(range->most - range->least + 1));
  }
  PlayedGame played = play_with_retries(plan, random, number);
  label(played, plan, number);
  return played;
}

PlayedGame Pairing::play_with_retries(const GamePlan& plan, Random random, std::uint64_t number) const {
  FailurePlace place(settings_.retries);
  return with_retries(settings_.retries, fmt::format("game {}", number + 1), log_, [&] {
    PlayedGame played = play_game(plan, random);
    if (played.ending == Ending::Abandoned && !place.is_certain_after(played.game.moves.size()))
      throw engine::EngineFailure(played.cause);
    return played;
  });
}

void Pairing::label(PlayedGame& played, const GamePlan& plan, std::uint64_t number) const {
  const auto seed = static_cast<std::uint64_t>(settings_.seed);
  const Color engine = engine_color(number);
  Game& game = played.game;
  game.id = fmt::format("{}-{}", seed, number + 1);
  game.white = names_[engine == White ? 0 : 1];
  game.black = names_[engine == White ? 1 : 0];
  game.termination = words_for(played.ending).termination;
  game.tags = {{"Event", fmt::format("selfplay {}", seed)},
               {"Round", settings_.paired ? fmt::format("{}.{}", number / 2 + 1, number % 2 + 1)
                                          : std::to_string(number + 1)},
               {"OpeningPlies", std::to_string(plan.opening.moves.size())},
               {"Ending", std::string(words_for(played.ending).name)}};
  if (settings_.two_sided) game.tags.push_back({"EngineColor", engine == White ? "white" : "black"});
  if (played.ending == Ending::IllegalMove) game.tags.push_back({"IllegalMove", played.cause});

  const auto &white = plan.seats[White].time_control, &black = plan.seats[Black].time_control;
  if (white == black) {
    if (white) game.time_control = white->text();
    return;
  }
  if (white) game.tags.push_back({"WhiteTimeControl", white->text()});
  if (black) game.tags.push_back({"BlackTimeControl", black->text()});
}

}  // namespace plypipe::match
