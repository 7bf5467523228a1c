#include "review/review_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "chess/notation.hpp"
#include "games/player_finder.hpp"
#include "io/tsv.hpp"
#include "match/retry.hpp"
#include "review/annotate.hpp"
#include "review/cache.hpp"

namespace plypipe::review {
namespace {

using evaluation::kMoveColumnNames;

enum class ReviewColumn : std::uint8_t {
  Best,
  Line,
  PlayedLine,
  Loss,
  PeerElo,
  ExpectedLoss,
  Chance,
  ChanceAbove
};
constexpr std::array<std::string_view, 8> kReviewColumnNames{
    "best", "line", "played_line", "loss", "peer_elo", "expected_loss", "chance", "chance_above"};

std::vector<std::size_t> usual_review_columns() {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < review_column_names().size(); ++i)
    if (review_column_names()[i] != "movetext" && review_column_names()[i] != "legal") columns.push_back(i);
  return columns;
}

// The games of one player, read ahead, so that a rating which must be guessed is guessed from many.
class OwnGames : public GameSource {
 public:
  OwnGames(GameReader& reader, PlayerFinder& finder, Peers& peers) {
    for (std::uint64_t number = 1; auto game = reader.next(); ++number) {
      if (!finder.side_in(*game)) continue;
      games_.push_back(std::move(*game));
      numbers_.push_back(number);
    }
    finder.require_found();

    constexpr std::size_t kEnoughToGuess = 100;
    std::vector<const Game*> unrated;
    for (const Game& game : games_)
      if (!lichess_rating(game, *finder.side_in(game))) unrated.push_back(&game);
    rating::RatingGuess guess;
    for (std::size_t i = 0; i < unrated.size(); i += 1 + unrated.size() / kEnoughToGuess)
      peers.add_to_guess(guess, *unrated[i], *finder.side_in(*unrated[i]));
    if (!unrated.empty()) guessed_rating_ = peers.rating_from(guess);
  }

  std::optional<int> guessed_rating() const { return guessed_rating_; }
  std::uint64_t number_in_input(std::uint64_t number) const { return numbers_[number - 1]; }

  std::optional<Game> next() override {
    if (games_.empty()) return std::nullopt;
    Game game = std::move(games_.front());
    games_.pop_front();
    return game;
  }

  std::optional<double> share_read() const override {
    return 1 - static_cast<double>(games_.size()) / static_cast<double>(numbers_.size());
  }

 private:
  std::deque<Game> games_;
  std::vector<std::uint64_t> numbers_;
  std::optional<int> guessed_rating_;
};

void append_review_cell(std::string& out, ReviewColumn column, const MoveReview& review,
                        const Position& position) {
  TsvRow cell(out);
  const auto& [verdict, rating, peers] = review;
  switch (column) {
    case ReviewColumn::Best:
      if (verdict) cell.add(to_san(position, verdict->best.moves[0]));
      break;
    case ReviewColumn::Line:
      if (verdict) append_uci(out, verdict->best.moves, position.chess960());
      break;
    case ReviewColumn::PlayedLine:
      if (verdict) append_uci(out, verdict->played.moves, position.chess960());
      break;
    case ReviewColumn::Loss: cell.add(verdict ? verdict->quality.loss : NAN, 2); break;
    case ReviewColumn::PeerElo: cell.add(rating); break;
    case ReviewColumn::ExpectedLoss: cell.add(peers ? peers->expected_loss : NAN, 2); break;
    case ReviewColumn::Chance: cell.add(peers ? peers->chance : NAN, 3); break;
    case ReviewColumn::ChanceAbove: cell.add(peers ? peers->chance_above : NAN, 3); break;
  }
}

// The start, and then the position after each move.
std::vector<std::optional<Eval>> quick_evals(const Game& game, Judge& judge) {
  std::vector<std::optional<Eval>> evals;
  for (History so_far{game.start};; so_far.play(game.moves[so_far.moves.size()])) {
    std::optional<Eval>& eval = evals.emplace_back();
    if (!has_legal_move(so_far.now)) {
      eval = so_far.now.in_check() ? kMated : Eval{};
    } else if (const auto line = judge.best_line(so_far, 1)) {
      eval = line->score.for_white(so_far.now.mover());
    }
    if (so_far.moves.size() == game.moves.size()) return evals;
  }
}

struct ReviewedGame {
  std::string rows, annotated, trouble;
};

class TableWriter {
 public:
  TableWriter(const ReviewSettings& settings, const Log& log)
      : settings_(settings), log_(log), openings_(settings.rows.openings_path, log) {
    engines_[0];  // Bad settings show at once, even if no game comes.
  }

  void write(const InputOptions& input, Output& out) {
    GameReader reader(input, settings_.annotated ? kWholeGame : GameDetail{}, log_);
    if (!settings_.rows.player.empty()) own_.emplace(reader, finder_, peers_[0]);
    if (settings_.annotated) settings_.annotated->write(format_header(settings_.annotated_format));

    std::string header;
    TsvRow names(header);
    for (const std::size_t column : columns_) names.add(review_column_names()[column]);
    out.write(header + '\n');
    const auto work = [this](const Game& game, ReviewedGame& reviewed, Job job) {
      review(game, reviewed, job);
    };
    const auto emit = [&](const ReviewedGame& reviewed) {
      if (!reviewed.trouble.empty() && input.strict) throw Error(reviewed.trouble);
      if (!reviewed.trouble.empty()) log_.note(reviewed.trouble + "; not reviewed");
      out.write(reviewed.rows);
      if (settings_.annotated) settings_.annotated->write(reviewed.annotated);
      return true;
    };
    map_games<ReviewedGame>(own_ ? static_cast<GameSource&>(*own_) : reader, settings_.jobs,
                            {work, emit, [&out] { out.flush(); }}, log_);
    cache_.report(log_);
  }

 private:
  void review(Game game, ReviewedGame& reviewed, Job job) {
    const std::string id =
        game.id.empty() ? std::to_string(own_ ? own_->number_in_input(job.number) : job.number) : game.id;
    engine::Engine& engine = engines_[job.thread];
    reviewed = {};
    if (const std::string_view obstacle = obstacle_to(engine, game.start); !obstacle.empty()) {
      reviewed.trouble = fmt::format("game {}: {}", id, obstacle);
    } else if (!game.moves.empty()) {
      std::vector<std::optional<Eval>> evals;
      std::vector<MoveReview> moves;
      const auto search = [&](engine::Engine& searcher) {
        Judge judge(searcher, settings_.limits);
        evals = quick_evals(game, judge);
        if (std::ranges::count(evals, std::optional<Eval>()) + 1 >= std::ssize(evals))
          throw Error("game " + id, "the engine gave no score");
        moves = review_moves(game, evals, scope_in(game), judge, peers_[job.thread]);
      };
      match::with_retries(settings_.retries, "game " + id, log_,
                          [&] { cache_.search(engine, game, search); });
      Game scored = game;
      scored.id = id;
      scored.evals.assign(evals.begin() + 1, evals.end());
      reviewed.rows = rows_of(scored, moves);

      annotate(game, moves);
      game.evals.resize(game.moves.size());
      for (std::size_t i = 0; i < game.evals.size(); ++i)
        if (!game.evals[i]) game.evals[i] = scored.evals[i];
    }
    if (settings_.annotated) append_game(reviewed.annotated, game, settings_.annotated_format);
  }

  ReviewScope scope_in(const Game& game) {
    ReviewScope scope{own_ ? finder_.side_in(game) : std::nullopt, settings_.rating,
                      [this, &game](std::size_t index) { return settings_.rows.keeps(game, index); }};
    if (!scope.rating && scope.side && !lichess_rating(game, *scope.side))
      scope.rating = own_->guessed_rating();
    return scope;
  }

  std::string rows_of(const Game& game, std::span<const MoveReview> moves) const {
    std::string rows;
    for (evaluation::MoveCells cells(game, openings_); !cells.at_end(); cells.advance()) {
      const MoveReview& move = moves[cells.index()];
      if (!move.rating || !settings_.rows.keeps(game, cells.index())) continue;
      cells.set_quality(move.verdict ? std::optional(move.verdict->quality) : std::nullopt);
      append_row(rows, cells, move);
    }
    return rows;
  }

  void append_row(std::string& rows, evaluation::MoveCells& cells, const MoveReview& move) const {
    for (const std::size_t column : columns_) {
      column < kMoveColumnNames.size()
          ? cells.append(rows, static_cast<evaluation::MoveColumn>(column))
          : append_review_cell(rows, static_cast<ReviewColumn>(column - kMoveColumnNames.size()), move,
                               cells.position());
      rows += '\t';
    }
    rows.back() = '\n';
  }

  const ReviewSettings& settings_;
  const Log& log_;
  const std::vector<std::size_t> columns_ =
      settings_.columns.empty() ? usual_review_columns() : settings_.columns;
  const OpeningNames openings_;
  const std::unique_ptr<const policy::QuantisedModel> model_ = Peers::load_model();
  PerThread<Peers> peers_{settings_.jobs, [this] { return std::make_unique<Peers>(*model_); }};
  PerThread<engine::Engine> engines_{
      settings_.jobs,
      [this] { return match::with_retries(settings_.retries, "at the start", log_, settings_.engine); }};
  PlayerFinder finder_{settings_.rows.player};
  std::optional<OwnGames> own_;
  SearchCache cache_{settings_.cache_path, settings_.engine_spec};
};

}  // namespace

const std::vector<std::string_view>& review_column_names() {
  static const std::vector<std::string_view> kNames = [] {
    std::vector<std::string_view> names(kMoveColumnNames.begin(), kMoveColumnNames.end());
    names.insert(names.end(), kReviewColumnNames.begin(), kReviewColumnNames.end());
    return names;
  }();
  return kNames;
}

void write_reviews(const ReviewSettings& settings, const InputOptions& input, Output& out, const Log& log) {
  TableWriter(settings, log).write(input, out);
}

}  // namespace plypipe::review
