#include "evaluation/move_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "chess/notation.hpp"
#include "evaluation/batches.hpp"
#include "evaluation/move_rows.hpp"
#include "io/tsv.hpp"
#include "match/retry.hpp"

namespace plypipe::evaluation {
namespace {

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

engine::Limits with_clocks(engine::Limits limits, const std::optional<Clocks>& clocks) {
  if (!clocks) return limits;
  const auto millis = [](double seconds) {
    return engine::Millis(std::llround(std::min(seconds, 1e6) * 1000));
  };
  limits.time_left = millis(clocks->own);
  limits.opponent_time_left = millis(clocks->opponent);
  limits.increment = limits.opponent_increment = millis(clocks->increment);
  return limits;
}

// Writes the rows of one group of records.
class GroupPredictor {
 public:
  GroupPredictor(const MovePrediction& prediction, const MoveTable& table, Questions& questions,
                 std::string& rows)
      : prediction_(prediction), table_(table), questions_(questions), rows_(rows) {}

  void run(std::span<const Game> records) {
    rows_.clear();
    questions_.engine().new_game();
    for (const Game& record : records)
      table_.for_each_question(
          record, [&](const History& so_far, const MoveList& legal) { ask(record, so_far, legal); });
    questions_.settle();
  }

 private:
  void ask(const Game& record, const History& so_far, const MoveList& legal) {
    for (const auto& option : prediction_.told) tell(questions_.engine(), option, record, so_far);
    const auto clocks = prediction_.send_clocks ? clocks_before(record, so_far.moves.size()) : std::nullopt;
    questions_.ask(so_far, legal, with_clocks(prediction_.limits, clocks), &record,
                   [this](const engine::Request& request, engine::Answer& answer) {
                     prediction_.top > 0 ? append_candidates(request, answer.ranked)
                                         : table_.append_row(rows_, *request.record, request.game,
                                                             request.candidates, answer);
                   });
    if (!prediction_.told.empty()) questions_.settle();  // Before the options change again.
  }

  void append_candidates(const engine::Request& request, std::vector<engine::RankedMove>& ranked) {
    keep_best_with_shares(ranked, prediction_.top, prediction_.temperature);
    std::string place;
    TsvRow(place).add(request.record->id).add(request.game.moves.size() + 1);
    for (std::size_t i = 0; i < ranked.size(); ++i)
      fmt::format_to(std::back_inserter(rows_), "{}\t{}\t{}\t{:#.6g}\n", place,
                     to_uci(ranked[i].move, request.game.now.chess960()), i + 1,
                     std::min(*ranked[i].share, 1.0));
  }

  const MovePrediction& prediction_;
  const MoveTable& table_;
  Questions& questions_;
  std::string& rows_;
};

}  // namespace

void predict_moves(const MovePrediction& prediction, const InputOptions& input, Output& out, const Log& log) {
  PerThread<Questions> questions(input.threads, [&] {
    auto made = std::make_unique<Questions>(prediction.engine());
    made->offer_lines(prediction.top);
    return made;
  });
  // A bad model or option shows before any input is awaited.
  const std::size_t batch_size = questions[0].engine().batch_size();
  GameReader source(input, {}, log);
  const MoveTable table(prediction.next_moves ? Exercise::NextMoves : MoveTable::exercise_of(source),
                        prediction.selection, prediction.send_clocks);
  out.write(prediction.top > 0 ? "id\tply\tmove\trank\tprobability\n" : table.header());

  const auto size = [&](const Game& record) {
    return table.exercise() == Exercise::NextMoves
               ? 1
               : record.moves.size() / (table.exercise() == Exercise::Puzzles ? 2 : 1);
  };
  const auto work = [&](GameGroup& group, std::string& rows, unsigned thread) {
    for (std::uint64_t number = group.first_number; Game & record : group.games)
      table.admit(record, number++);
    const std::string place =
        (table.exercise() == Exercise::Puzzles ? "puzzle " : "game ") + group.games[0].id;
    match::with_retries(prediction.retries, place, log,
                        [&] { GroupPredictor(prediction, table, questions[thread], rows).run(group.games); });
  };
  map_groups<std::string>(
      {source, batch_size, size}, input.threads, work, [&out](const std::string& rows) { out.write(rows); },
      out, log);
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
