#include "evaluation/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "evaluation/move_rows.hpp"
#include "io/csv.hpp"
#include "io/display.hpp"
#include "io/tsv.hpp"

namespace plypipe::evaluation {
namespace {

// Data frames and spreadsheets save commas or semicolons as readily as tabs.
TsvReader open_answer_table(const std::string& path, const Log& log) {
  Input input = open_text(path, log);
  const std::string_view start = input.peek(1 << 16), header = start.substr(0, start.find('\n'));
  if (header.find('\t') != std::string_view::npos) return TsvReader(std::move(input));
  const char separator = header.find(',') != std::string_view::npos ? ',' : ';';
  const std::string text = input.read_to_end();
  std::string table;
  std::vector<std::string> cells;
  for (std::string_view rest = text; !rest.empty();) {
    const CsvRow found = split_csv_row(rest, separator, &cells);
    if (found.open_quote) throw Error(input.name(), "a quote is left open in " + excerpt(rest));
    rest.remove_prefix(found.size);
    TsvRow row(table);
    for (const std::string& cell : cells) row.add(cell);
    row.end();
  }
  return TsvReader(Input(text_source(std::move(table), input.name())));
}

// The answers that no position has taken yet. A game that comes twice may be answered twice.
class AnswerSheet {
 public:
  AnswerSheet(const std::string& path, const Log& log) {
    TsvReader table = open_answer_table(path, log);
    name_ = table.name();
    const auto id = table.column("id"), ply = table.column("ply"), answer = table.column("answer");
    for (; table.next(); ++count_) {
      const auto number = table.number<double>(ply);  // A data frame may have made it "12.0".
      if (number < 1 || number > 1e9 || number != std::floor(number))
        table.throw_bad_field(ply, "a whole number from 1");
      games_[std::string(trim(table.text(id)))].answers.emplace(
          static_cast<std::size_t>(number),
          Entry{printable(move_word_in(table.text(answer)), 40), table.line()});
    }
  }

  bool names(const Game& record) {
    const auto found = games_.find(record.id);
    if (found == games_.end()) return false;
    const std::uint64_t play = hash_of_play(record);
    if (std::exchange(found->second.play, play).value_or(play) != play)
      throw Error(name_, fmt::format("the id {} belongs to two different games", excerpt(record.id)));
    return true;
  }

  std::optional<std::string> take(const Game& record, std::size_t ply) {
    auto& answers = games_.at(record.id).answers;
    const auto found = answers.lower_bound(ply);
    if (found == answers.end() || found->first != ply) return std::nullopt;
    return std::move(answers.extract(found).mapped().word);
  }

  // An answer for a game that is not there may be meant for other input. One that its game has no place for
  // shows that the plies are counted in another way, so that none can be trusted.
  void finish(bool strict, const Log& log) const {
    std::size_t left = 0;
    std::pair<std::size_t, std::string> first{SIZE_MAX, ""};
    for (const auto& [id, game] : games_)
      for (const auto& [ply, entry] : game.answers) {
        if (game.play)
          throw Error(
              fmt::format("{}:{}", name_, entry.line),
              fmt::format("{} has no move to find at ply {}, or it is answered twice", excerpt(id), ply));
        ++left;
        if (entry.line < first.first) first = {entry.line, id};
      }
    if (left == 0) return;
    const std::string message =
        fmt::format("{}:{}: no game has the id {}; {} of {} not scored", name_, first.first,
                    excerpt(first.second), with_commas(left), counted(count_, "answer"));
    if (strict || left == count_) throw Error(message);
    log.note(message);
  }

 private:
  struct Entry {
    std::string word;
    std::size_t line;
  };
  struct GameAnswers {
    std::multimap<std::size_t, Entry> answers;  // By ply.
    std::optional<std::uint64_t> play;          // Once the game has come.
  };

  std::string name_;
  std::unordered_map<std::string, GameAnswers> games_;
  std::size_t count_ = 0;
};

engine::Answer answer_from(const std::string& word, const Position& position) {
  Move move = find_move(position, word);
  if (!move) move = find_uci_move(position, lower_case(word));
  engine::Answer answer{.move = move};
  if (move) answer.ranked = {{move}};
  answer.unmasked = {word.empty() ? std::string(kNoMove) : word, static_cast<bool>(move)};
  return answer;
}

}  // namespace

std::string_view move_word_in(std::string_view answer) {
  constexpr std::string_view kAround = "*_`\"'()[]{}<>.,;:", kEllipsis = "…";
  for (std::string_view word = take_word(answer); !word.empty(); word = take_word(answer)) {
    const auto skip = [&word](std::size_t size) { word.remove_prefix(std::min(size, word.size())); };
    skip(word.find_first_not_of(kAround));
    const std::string_view past_number =
        word.substr(std::min(word.find_first_not_of("0123456789"), word.size()));
    if (past_number.starts_with('.') || past_number.starts_with(kEllipsis)) word = past_number;
    if (word.starts_with(kEllipsis)) skip(kEllipsis.size());
    skip(word.find_first_not_of(kAround));
    if (!word.empty()) return word.substr(0, word.find_last_not_of(kAround) + 1);
  }
  return {};
}

void score_answers(const std::string& path, const MovePrediction& prediction, const InputOptions& input,
                   Output& out, const Log& log) {
  AnswerSheet sheet(path, log);
  GameReader source(input, {}, log);
  const Exercise exercise = prediction.next_moves ? Exercise::NextMoves : MoveTable::exercise_of(source);
  const MoveTable table(exercise, prediction.selection, false), unselected(exercise, {}, false);
  out.write(table.header());
  std::string rows;
  for (std::uint64_t number = 1; auto record = source.next(); ++number) {
    table.admit(*record, number);
    if (!sheet.names(*record)) continue;
    std::map<std::size_t, std::string> words;
    unselected.for_each_question(*record, [&](const History& so_far, const MoveList&) {
      if (auto word = sheet.take(*record, so_far.moves.size() + 1)) words[so_far.moves.size()] = *word;
    });
    table.for_each_question(*record, [&](const History& so_far, const MoveList& legal) {
      const auto word = words.find(so_far.moves.size());
      if (word != words.end()) {
        table.append_row(rows, *record, so_far, legal, answer_from(word->second, so_far.now));
      } else if (exercise == Exercise::Puzzles && !words.empty()) {
        table.append_row(rows, *record, so_far, legal,
                         {.ranked = {{Move{}}}});  // A puzzle given up is failed.
      }
    });
    out.write(std::exchange(rows, {}));
  }
  sheet.finish(input.strict, log);
}

}  // namespace plypipe::evaluation
