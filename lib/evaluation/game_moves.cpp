#include "evaluation/game_moves.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "chess/notation.hpp"
#include "games/values.hpp"
#include "io/csv.hpp"
#include "io/tsv.hpp"

namespace plypipe::evaluation {
namespace {

// A game without an id gets its number, which only the thread that writes can know.
struct GameRows {
  std::string text;
  std::vector<std::size_t> id_gaps;
};

// pandas and DuckDB would take a bare quote for the start of a quoted field.
std::string text_field(std::string_view text) {
  std::string escaped, field;
  TsvRow(escaped).add(text);
  if (escaped.find('"') == std::string::npos) return escaped;
  append_csv_text(field, escaped);
  return field;
}

void append_whole(std::string& out, std::optional<std::int64_t> number) {
  std::array<char, 20> digits;
  if (number) out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), *number).ptr);
}

// Always with a point, so that a reader which guesses types from the first rows does not choose integers.
void append_time(std::string& out, std::optional<double> seconds) {
  if (!seconds) return;
  const ClockTime time(std::llround(*seconds * 1000));

  Pen pen(out, 24);
  put_seconds(pen, time);
  if (time.count() % 1000 == 0) pen << ".0";
}

class RowWriter {
 public:
  RowWriter(const Game& game, GameRows& rows) : game_(game), rows_(rows) {}

  void add(MoveColumn column, const Position& position, std::size_t index) {
    std::string& out = rows_.text;
    const Color mover = position.mover();
    switch (column) {
      case MoveColumn::Id:
        if (id_.empty()) rows_.id_gaps.push_back(out.size());
        out += id_;
        break;
      case MoveColumn::Ply: append_whole(out, index + 1); break;
      case MoveColumn::Side: out += kColorNames[mover]; break;
      case MoveColumn::Fen: append_fen(out, position); break;
      case MoveColumn::San: out += to_san(position, game_.moves[index]); break;
      case MoveColumn::Uci: append_uci(out, {&game_.moves[index], 1}, position.chess960()); break;
      case MoveColumn::Elo: append_whole(out, game_.elo(mover)); break;
      case MoveColumn::OpponentElo: append_whole(out, game_.elo(~mover)); break;
      case MoveColumn::Result: out += result_text(game_.result); break;
      case MoveColumn::Clock: append_time(out, clock_before(game_, index)); break;
      case MoveColumn::Spent:
        if (period_) append_time(out, seconds_spent(game_, index, period_->increment));
        break;
      case MoveColumn::Cp:
      case MoveColumn::Mate:
        if (const auto eval = game_.evals.empty() ? std::nullopt : game_.evals[index];
            eval && eval->is_mate() == (column == MoveColumn::Mate))
          append_whole(out, eval->for_white);
        break;
      case MoveColumn::CpLoss:
        if (const auto quality = quality_of(game_, index)) append_whole(out, quality->centipawn_loss);
        break;
      case MoveColumn::Judgment:
        if (const auto quality = quality_of(game_, index)) out += name_in(kJudgmentNames, quality->judgment);
        break;
      case MoveColumn::Player: out += players_[mover]; break;
      case MoveColumn::Opponent: out += players_[~mover]; break;
      case MoveColumn::Speed: out += name_in(kSpeedNames, speed_); break;
      case MoveColumn::Date: out += game_.date; break;
    }
  }

 private:
  const Game& game_;
  GameRows& rows_;
  std::string id_ = text_field(game_.id);
  std::array<std::string, 2> players_{text_field(game_.white), text_field(game_.black)};
  std::optional<Period> period_ = first_period(game_.time_control);
  Speed speed_ = speed_of(game_.time_control);
};

}  // namespace

void write_game_moves(std::vector<MoveColumn> columns, const MoveSelection& selection,
                      const InputOptions& input, Output& out, const Log& log) {
  if (columns.empty())
    for (int i = 0; i <= static_cast<int>(MoveColumn::Judgment); ++i)
      columns.push_back(static_cast<MoveColumn>(i));
  std::string header;
  TsvRow names(header);
  for (const MoveColumn column : columns) names.add(name_in(kMoveColumnNames, column));
  out.write(header + '\n');

  const auto work = [&](const Game& game, GameRows& rows, Job) {
    rows.text.clear();
    rows.id_gaps.clear();
    RowWriter writer(game, rows);
    Position position = game.start;
    for (std::size_t i = 0; i < game.moves.size(); position.play(game.moves[i++])) {
      if (!selection.keeps(static_cast<int>(i) + 1, clock_before(game, i))) continue;
      for (const MoveColumn column : columns) {
        writer.add(column, position, i);
        rows.text += '\t';
      }
      rows.text.back() = '\n';
    }
  };
  std::uint64_t games = 0;
  const auto emit = [&](const GameRows& rows) {
    const std::string number = std::to_string(++games);
    std::size_t start = 0;
    for (const std::size_t gap : rows.id_gaps) {
      out.write(std::string_view(rows.text).substr(start, gap - start));
      out.write(number);
      start = gap;
    }
    out.write(std::string_view(rows.text).substr(start));
    return true;
  };
  map_games<GameRows>(input, {{.tags = false}}, {work, emit, [&out] { out.flush(); }}, log);
}

}  // namespace plypipe::evaluation
