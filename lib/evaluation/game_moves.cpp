#include "evaluation/game_moves.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "census/opening_family.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "games/player_finder.hpp"
#include "games/values.hpp"
#include "io/tsv.hpp"

namespace plypipe::evaluation {
namespace {

// A game without an id gets its number, which only the thread that writes can know.
struct GameRows {
  std::string text;
  std::vector<std::size_t> id_gaps;
};

std::string text_field(std::string_view text) {
  std::string field;
  TsvRow(field).add(text);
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

void append_numbered_move(std::string& text, const Position& position, Move move) {
  const bool is_first = text.empty();
  if (!is_first) text += ' ';
  if (position.mover() == White || is_first)
    text.append(std::to_string(position.move_number())).append(position.mover() == White ? ". " : "... ");
  text += to_san(position, move);
}

// In the order of the alphabet, which tells nothing about the moves.
std::string legal_moves_in_san(const Position& position) {
  std::vector<std::string> moves;
  for (const Move move : legal_moves(position)) moves.push_back(to_san(position, move));
  std::ranges::sort(moves);
  return join(moves, " ");
}

}  // namespace

std::string_view link_to(const Game& game) {
  for (const std::string_view tag : {"Link", "Site"})
    if (const std::string_view text = game.tag(tag);
        text.starts_with("https://") || text.starts_with("http://"))
      return text;
  return {};
}

std::vector<MoveColumn> columns_up_to(MoveColumn last) {
  std::vector<MoveColumn> columns;
  for (int i = 0; i <= static_cast<int>(last); ++i) columns.push_back(static_cast<MoveColumn>(i));
  return columns;
}

std::string movetext_of(Position position, std::span<const Move> moves) {
  std::string text;
  for (const Move move : moves) {
    append_numbered_move(text, position, move);
    position.play(move);
  }
  return text;
}

MoveCells::MoveCells(const Game& game, const OpeningNames& openings)
    : game_(game),
      openings_(openings),
      id_(text_field(game.id)),
      players_{text_field(game.white), text_field(game.black)} {}

void MoveCells::advance() {
  position_.play(game_.moves[index_++]);
  quality_.reset();
}

const std::optional<MoveQuality>& MoveCells::quality() {
  if (!quality_) quality_.emplace(quality_of(game_, index_));
  return *quality_;
}

const std::array<std::string, 2>& MoveCells::opening_and_eco() {
  if (!opening_and_eco_) {
    Game named = game_;
    openings_.fill_in(named);
    opening_and_eco_ = {text_field(census::opening_of(named)), text_field(named.eco)};
  }
  return *opening_and_eco_;
}

Phase MoveCells::phase() {
  if (phases_.empty())
    for (Position position = game_.start; const Move move : game_.moves) {
      phases_.push_back(phase_at(position, phases_.empty() ? Phase::Opening : phases_.back()));
      position.play(move);
    }
  return phases_[index_];
}

const std::string& MoveCells::movetext() {
  for (; plies_in_movetext_ < index_; after_movetext_.play(game_.moves[plies_in_movetext_++]))
    append_numbered_move(movetext_, after_movetext_, game_.moves[plies_in_movetext_]);
  return movetext_;
}

void MoveCells::append(std::string& out, MoveColumn column) {
  const Color side = mover();
  switch (column) {
    case MoveColumn::Id: out += id_; break;
    case MoveColumn::Ply: append_whole(out, index_ + 1); break;
    case MoveColumn::Side: out += kColorNames[side]; break;
    case MoveColumn::Fen: append_fen(out, position_); break;
    case MoveColumn::San: out += to_san(position_, game_.moves[index_]); break;
    case MoveColumn::Uci: append_uci(out, {&game_.moves[index_], 1}, position_.chess960()); break;
    case MoveColumn::Elo: append_whole(out, game_.elo(side)); break;
    case MoveColumn::OpponentElo: append_whole(out, game_.elo(~side)); break;
    case MoveColumn::Result: out += result_text(game_.result); break;
    case MoveColumn::Clock: append_time(out, clock_before(game_, index_)); break;
    case MoveColumn::Spent: append_time(out, seconds_spent(game_, index_)); break;
    case MoveColumn::Cp:
    case MoveColumn::Mate:
      if (const auto eval = game_.evals.empty() ? std::nullopt : game_.evals[index_];
          eval && eval->is_mate() == (column == MoveColumn::Mate))
        append_whole(out, eval->for_white);
      break;
    case MoveColumn::CpLoss:
      if (quality()) append_whole(out, quality()->centipawn_loss);
      break;
    case MoveColumn::Judgment:
      if (quality()) out += name_in(kJudgmentNames, quality()->judgment);
      break;
    case MoveColumn::Player: out += players_[side]; break;
    case MoveColumn::Opponent: out += players_[~side]; break;
    case MoveColumn::Speed: out += name_in(kSpeedNames, speed_); break;
    case MoveColumn::Date: out += game_.date; break;
    case MoveColumn::Link: TsvRow(out).add(link_to(game_)); break;
    case MoveColumn::Phase: out += name_in(kPhaseNames, phase()); break;
    case MoveColumn::Opening: out += opening_and_eco()[0]; break;
    case MoveColumn::Eco: out += opening_and_eco()[1]; break;
    case MoveColumn::Accuracy:
      if (quality()) TsvRow(out).add(quality()->accuracy(), 1);
      break;
    case MoveColumn::GameAccuracy:
      if (!accuracies_) accuracies_ = accuracy_of(game_);
      TsvRow(out).add((*accuracies_)[side], 1);
      break;
    case MoveColumn::Movetext: out += movetext(); break;
    case MoveColumn::Legal: out += legal_moves_in_san(position_); break;
  }
}

void write_game_moves(std::span<const MoveColumn> columns, const MoveRows& wanted, const InputOptions& input,
                      Output& out, const Log& log) {
  const OpeningNames openings(wanted.openings_path, log);
  PlayerFinder finder(wanted.player);
  std::string header;
  TsvRow names(header);
  for (const MoveColumn column : columns) names.add(name_in(kMoveColumnNames, column));
  out.write(header + '\n');

  const auto work = [&](const Game& game, GameRows& rows, Job) {
    rows.text.clear();
    rows.id_gaps.clear();
    const auto side = wanted.player.empty() ? std::nullopt : finder.side_in(game);
    if (!wanted.player.empty() && !side) return;
    for (MoveCells cells(game, openings); !cells.at_end(); cells.advance()) {
      if (!wanted.keeps(game, cells.index()) || (side && cells.mover() != side)) continue;
      for (const MoveColumn column : columns) {
        if (column == MoveColumn::Id && game.id.empty()) rows.id_gaps.push_back(rows.text.size());
        cells.append(rows.text, column);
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
  const bool needs_tags =
      std::ranges::count(columns, MoveColumn::Opening) + std::ranges::count(columns, MoveColumn::Link) > 0;
  map_games<GameRows>(input, {{.tags = needs_tags}}, {work, emit, [&out] { out.flush(); }}, log);
  if (!wanted.player.empty()) finder.require_found();
}

}  // namespace plypipe::evaluation
