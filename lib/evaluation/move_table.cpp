#include "evaluation/move_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "games/values.hpp"
#include "io/tsv.hpp"
#include "match/retry.hpp"

namespace plypipe::evaluation {
namespace {

// In a puzzle only the solver's moves are asked for, and any mate is as good as the move given.
// A position is a puzzle of one move, with any number of right answers.
enum class Exercise { Games, Puzzles };

enum class Fact { Elo, OpponentElo, Speed, Year, Clock, OpponentClock };
constexpr std::array<std::string_view, 6> kFactNames{"{elo}",  "{opponent_elo}", "{speed}",
                                                     "{year}", "{clock}",        "{opponent_clock}"};

std::optional<double> number_for(Fact fact, const Game& record, const History& so_far) {
  switch (fact) {
    case Fact::Elo: return record.elo(so_far.now.mover());
    case Fact::OpponentElo: return record.elo(~so_far.now.mover());
    case Fact::Year: return parse_number<int>(std::string_view(record.date).substr(0, 4));
    case Fact::Clock: return clock_before(record, so_far.moves.size());
    case Fact::OpponentClock: return opponent_clock_before(record, so_far.moves.size());
    case Fact::Speed: break;
  }
  return std::nullopt;
}

// What the record lacks leaves the option at its default, and a number is brought into the option's range.
void tell(engine::Engine& engine, const engine::OptionSetting& told, const Game& record,
          const History& so_far) {
  const engine::Option* option = engine.options().find(told.name);
  const auto fact = one_of<Fact>(kFactNames, told.value);
  std::string value = option != nullptr ? option->default_value : "";
  if (fact == Fact::Speed) value = name_in(kSpeedNames, speed_of(record.time_control));
  if (const auto number = number_for(fact, record, so_far); number && option != nullptr)
    value = std::to_string(std::min(std::max(std::lround(*number), option->least.value_or(0)),
                                    option->most.value_or(INT64_MAX)));
  if (option == nullptr || option->value != value) engine.set_option(told.name, value);
}

void add_clocks(engine::Request& request, const Game& record) {
  const auto clocks = clocks_before(record, request.game.moves.size());
  if (!clocks) return;
  const auto millis = [](double seconds) {
    return engine::Millis(std::llround(std::min(seconds, 1e6) * 1000));
  };
  engine::Limits& limits = request.limits;
  limits.time_left = millis(clocks->own);
  limits.opponent_time_left = millis(clocks->opponent);
  limits.increment = limits.opponent_increment = millis(clocks->increment);
}

std::vector<Move> accepted_moves(const Position& position, const MoveList& legal, Move played,
                                 Exercise exercise) {
  std::vector<Move> accepted = {played};
  if (exercise == Exercise::Puzzles)
    for (const Move move : legal)
      if (move != played && is_checkmate(after(position, move))) accepted.push_back(move);
  return accepted;
}

// The columns from `choice` to `unmasked_legal`.
void add_answer(TsvRow& row, const engine::Answer& answer, const std::vector<Move>& accepted, bool chess960) {
  std::optional<std::size_t> rank;
  std::optional<double> probability;
  for (std::size_t i = 0; i < answer.ranked.size(); ++i) {
    const engine::RankedMove& ranked = answer.ranked[i];
    if (std::find(accepted.begin(), accepted.end(), ranked.move) == accepted.end()) continue;
    if (!rank) rank = i + 1;
    if (ranked.share) probability = probability.value_or(0) + *ranked.share;
  }

  const std::string unmasked = answer.unmasked ? answer.unmasked->text : "";
  const std::string choice = answer.ranked.empty() ? unmasked : to_uci(answer.ranked.front().move, chess960);
  row.add(choice).add(rank);
  row.add(choice.empty() ? "" : std::to_string(std::max<std::size_t>(answer.ranked.size(), 1)));
  row.add(probability ? fmt::format("{:.6g}", std::min(*probability, 1.0)) : "");
  row.add(unmasked).add(!answer.unmasked ? "" : (answer.unmasked->legal ? "1" : "0"));
}

void add_times(TsvRow& row, const Game& record, std::size_t index, const engine::Answer& answer) {
  const auto period = first_period(record.time_control);
  const auto spent = period ? seconds_spent(record, index, period->increment) : std::nullopt;
  row.add(spent.value_or(NAN), 2);
  row.add(answer.think_time ? std::chrono::duration<double>(*answer.think_time).count() : NAN, 2);
}

std::string move_table_header(Exercise exercise, bool with_times) {
  return fmt::format(
      "id\tply\trating\tclock\tlegal\tplayed\tchoice\trank\tranked\tprobability\tunmasked\tunmasked_legal{}"
      "\n",
      exercise == Exercise::Puzzles ? "\taccepted" : (with_times ? "\tspent\tpredicted_spent" : ""));
}

void append_move_rows(std::string& out, const Game& record, Exercise exercise, const std::string& id,
                      const MovePrediction& prediction, engine::Engine& engine) {
  std::vector<std::size_t> plies;  // Before each move that is asked for.
  for (std::size_t i = 0; i < record.moves.size(); ++i)
    if (exercise == Exercise::Puzzles
            ? i % 2 == 1
            : prediction.selection.keeps(static_cast<int>(i) + 1, clock_before(record, i)))
      plies.push_back(i);
  engine.new_game();
  engine::GameContext context{
      {record.white, record.black}, {record.white_elo, record.black_elo}, record.date, record.time_control};
  if (!prediction.told.empty() || prediction.send_clocks)
    context.before_each = [&](engine::Request& request) {
      for (const auto& option : prediction.told) tell(engine, option, record, request.game);
      if (prediction.send_clocks) add_clocks(request, record);
    };
  const std::vector<engine::Answer> answers =
      engine.analyse_game(replay(record.start, record.moves), plies, prediction.limits, context);

  const bool chess960 = record.start.chess960();
  Position position = record.start;
  for (std::size_t i = 0, ply = 0; i < plies.size(); ++i) {
    while (ply < plies[i]) position.play(record.moves[ply++]);
    const MoveList legal = legal_moves(position);
    const auto accepted = accepted_moves(position, legal, record.moves[ply], exercise);
    const auto clock = clock_before(record, ply);
    TsvRow row(out);
    row.add(id).add(ply + 1).add(record.elo(position.mover())).add(clock ? fmt::format("{}", *clock) : "");
    row.add(legal.size()).add(to_uci(record.moves[ply], chess960));
    add_answer(row, answers[i], accepted, chess960);
    if (exercise == Exercise::Puzzles) row.add(accepted.size());
    if (exercise == Exercise::Games && prediction.send_clocks) add_times(row, record, ply, answers[i]);
    row.end();
  }
}

bool is_puzzle(const Game& record) { return record.is_position || !record.tag("PuzzleId").empty(); }

// With the rating as the solver's.
Game as_puzzle(Game record) {
  if (record.is_position) return record;
  record.id = record.tag("PuzzleId");
  (record.start.mover() == White ? record.black_elo : record.white_elo) = parse_rating(record.tag("Rating"));
  return record;
}

void append_position_row(std::string& out, const Game& record, const std::string& id,
                         const MovePrediction& prediction, engine::Engine& engine) {
  const MoveList legal = legal_moves(record.start);
  if (legal.empty()) return;
  std::vector<Move> accepted = record.best_moves;
  if (accepted.empty() && !record.tag("am").empty()) {  // EPD's moves to avoid.
    accepted.assign(legal.begin(), legal.end());
    for (const std::string_view word : split_words(record.tag("am")))
      std::erase(accepted, find_move(record.start, word));
  }
  const History history{record.start};
  engine.new_game();
  const bool chess960 = record.start.chess960();
  const engine::Answer answer = engine.analyse(engine::request_for(history, prediction.limits));
  TsvRow row(out);
  row.add(id).add(1).add(record.elo(record.start.mover())).add("").add(legal.size());
  row.add(accepted.empty() ? "" : to_uci(accepted.front(), chess960));
  add_answer(row, answer, accepted, chess960);
  row.add(accepted.size()).end();
}

}  // namespace

void predict_moves(const MovePrediction& prediction, const InputOptions& input, Output& out, const Log& log) {
  PerThread<engine::Engine> engines(input.threads, prediction.engine);
  engines[0];  // A bad model or option shows before any input is awaited.
  GameReader source(input, {}, log);
  const Exercise exercise =
      source.peek() != nullptr && is_puzzle(*source.peek()) ? Exercise::Puzzles : Exercise::Games;
  if (exercise == Exercise::Puzzles && !prediction.selection.keeps_all())
    throw UsageError("--from-ply and --min-clock are for games, not puzzles");

  const auto append = [&](const Game& given, std::string& rows, Job job) {
    if (is_puzzle(given) != (exercise == Exercise::Puzzles))
      throw Error(fmt::format("record {}", job.number),
                  "games cannot share a table with puzzles or positions");
    const Game record = is_puzzle(given) ? as_puzzle(given) : given;
    const std::string id = record.id.empty() ? std::to_string(job.number) : record.id;
    match::with_retries(
        prediction.retries, (exercise == Exercise::Games ? "game " : "puzzle ") + id, log, [&] {
          record.is_position ? append_position_row(rows, record, id, prediction, engines[job.thread])
                             : append_move_rows(rows, record, exercise, id, prediction, engines[job.thread]);
        });
  };
  out.write(move_table_header(exercise, prediction.send_clocks));
  map_games(source, input.threads, writing_to(out, append), log);
}

std::vector<engine::OptionSetting> take_told_options(std::vector<engine::OptionSetting>& options) {
  std::vector<engine::OptionSetting> told;
  std::erase_if(options, [&told](const engine::OptionSetting& option) {
    if (!option.value.starts_with('{') || !option.value.ends_with('}')) return false;
    one_of(kFactNames, option.value);
    told.push_back(option);
    return true;
  });
  return told;
}

}  // namespace plypipe::evaluation
