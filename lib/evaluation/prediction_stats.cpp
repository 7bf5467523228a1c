#include "evaluation/prediction_stats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "evaluation/scoreboard.hpp"
#include "io/input.hpp"

namespace plypipe::evaluation {
namespace {

std::string_view text_if_any(const TsvReader& table, std::string_view name) {
  const auto column = table.find(name);
  return column ? table.text(*column) : "";
}

bool ranks_three(const TsvReader& table) { return known_number<int>(table, "ranked").value_or(3) >= 3; }

// Moves `other` to its next row, which must be about the same thing as the current row of `table`.
void step_beside(TsvReader& other, const TsvReader& table) {
  if (!other.next()) throw Error(other.name(), "has no row to pair with " + table.where());
  for (const std::string_view name : {"id", "side", "ply", "played", "actual"}) {
    const std::string_view ours = text_if_any(table, name), theirs = text_if_any(other, name);
    if (ours != theirs)
      throw Error(other.where(),
                  fmt::format("{} is {}, but {} at {}; a comparison needs the same rows in the same order",
                              name, excerpt(theirs), excerpt(ours), table.where()));
  }
}

// Takes rows of one kind, and finds the games that they belong to.
class Scorer {
 public:
  Scorer(PredictionKind kind, const PredictionInput& input) : kind_(kind), input_(input) {
    if (kind != PredictionKind::Moves && !input.selection.keeps_all())
      throw UsageError("--from-ply and --min-clock are for moves predicted in games");
  }

  void require_kind(const TsvReader& table) const {
    if (prediction_kind(table) != kind_)
      throw Error(table.name(), "holds another kind of prediction than the first table");
  }

  void add_row(const TsvReader& table, const TsvReader* other) {
    const std::optional<int> ply = known_number<std::uint16_t>(table, "ply");
    follow_game(table, ply.value_or(text_if_any(table, "side") == "black"));
    if (ply && kind_ == PredictionKind::Moves &&
        !input_.selection.keeps(*ply, known_number<double>(table, "clock")))
      return;

    scores_.clear();
    if (!score_row(kind_, table, Predictor::Model, scores_) ||
        (other != nullptr && !score_row(kind_, *other, Predictor::Other, scores_))) {
      ++unscored_;
      whole_ = false;
      return;
    }
    if (kind_ == PredictionKind::Ratings) actuals_.push_back({game_, *known_number<double>(table, "actual")});
    if (kind_ == PredictionKind::Puzzles) move_solved_to_puzzle();
    ranks_three_ |= ranks_three(table);
    other_ranks_three_ |= other != nullptr && ranks_three(*other);
    rating_ = known_number<std::uint16_t>(table, "rating");
    add_to_slices(scores_, ply);
  }

  Scoreboard finish(const Log& log) {
    end_game();
    add_best_constant();
    // Or else the top three of an engine that names one move would be made of its forced moves.
    if (!ranks_three_) board_.drop(Metric::Top3, Predictor::Model);
    if (!other_ranks_three_) board_.drop(Metric::Top3, Predictor::Other);
    if (unscored_ > 0)
      log.note(fmt::format("rows left out for lack of a prediction or a true value: {}", unscored_));
    return std::move(board_);
  }

 private:
  // A game's rows stand together, with plies rising or White before Black.
  void follow_game(const TsvReader& table, int step) {
    const std::string_view id = text_if_any(table, "id");
    if (id != id_ || step <= step_) {
      end_game();
      id_ = id;
    }
    step_ = step;
  }

  void end_game() {
    if (whole_) add_to_slices(puzzle_scores_, std::nullopt);
    puzzle_scores_.clear();
    whole_ = true;
    game_ = Cluster{static_cast<std::uint64_t>(game_) + 1};
  }

  void move_solved_to_puzzle() {
    for (const MetricSample& score : scores_) {
      if (score.metric != Metric::Solved) continue;
      const auto so_far =
          std::find_if(puzzle_scores_.begin(), puzzle_scores_.end(),
                       [&](const MetricSample& earlier) { return earlier.predictor == score.predictor; });
      if (so_far == puzzle_scores_.end()) {
        puzzle_scores_.push_back(score);
      } else {
        so_far->value *= score.value;
      }
    }
    std::erase_if(scores_, [](const MetricSample& score) { return score.metric == Metric::Solved; });
  }

  void add_to_slices(const std::vector<MetricSample>& scores, std::optional<int> ply) {
    board_.add({}, game_, scores);
    if (kind_ != PredictionKind::Moves && kind_ != PredictionKind::Puzzles) return;
    if (rating_) board_.add(rating_slice(*rating_, input_.rating_band), game_, scores);
    if (ply) board_.add(ply_slice(*ply), game_, scores);
  }

  // No single guess has a smaller mean error than the median.
  void add_best_constant() {
    const double median = clustered_median(actuals_).value;
    for (const auto& [game, actual] : actuals_) {
      scores_.clear();
      score_rating(actual, median, Predictor::Constant, scores_);
      board_.add({}, game, scores_);
    }
  }

  PredictionKind kind_;
  const PredictionInput& input_;
  Scoreboard board_;
  std::vector<MetricSample> scores_;
  std::vector<Observation> actuals_;
  std::uint64_t unscored_ = 0;
  bool ranks_three_ = false, other_ranks_three_ = false;

  // Of the current game.
  Cluster game_{};
  std::string id_;
  int step_ = 0;
  std::optional<int> rating_;
  bool whole_ = true;
  std::vector<MetricSample> puzzle_scores_;
};

}  // namespace

Scoreboard score_predictions(const PredictionInput& input, const Log& log) {
  std::optional<TsvReader> other;
  if (!input.against.empty()) other.emplace(open_text(input.against, log));

  std::optional<Scorer> scorer;
  for (const std::string& path : input.paths) {
    TsvReader table(open_text(path, log));
    if (table.header().empty()) continue;
    if (!scorer) scorer.emplace(prediction_kind(table), input);
    scorer->require_kind(table);
    if (other) scorer->require_kind(*other);
    while (table.next()) {
      if (other) step_beside(*other, table);
      scorer->add_row(table, other ? &*other : nullptr);
    }
  }
  if (other && other->next()) throw Error(other->where(), "this row has none to pair with");

  Scoreboard board = scorer ? scorer->finish(log) : Scoreboard();
  if (board.empty()) throw Error("there is no prediction to score");
  return board;
}

}  // namespace plypipe::evaluation
