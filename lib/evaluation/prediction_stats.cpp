#include "evaluation/prediction_stats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <tuple>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/random.hpp"
#include "games/values.hpp"
#include "io/input.hpp"
#include "io/sorter.hpp"

namespace plypipe::evaluation {
namespace {

// What is kept of a row of a table.
struct ScoredRow {
  struct Facts {
    std::uint64_t game;
    int step;
    std::uint64_t copy;  // How many rows of this model had the same game and step before.
    std::size_t model, file, line;
    std::optional<int> ply, rating;
    std::optional<double> actual;
    std::uint64_t played;  // A hash.
    bool selected, scored;
  };

  Facts facts;
  std::vector<MetricSample> scores;

  auto place() const { return std::tuple(facts.game, facts.step, facts.model); }
  std::string packed() const { return std::string(bytes_of(facts)).append(bytes_of_all(std::span(scores))); }

  static ScoredRow unpacked(std::string_view bytes) {
    ScoredRow row{{}, std::vector<MetricSample>((bytes.size() - sizeof(Facts)) / sizeof(MetricSample))};
    std::memcpy(&row.facts, bytes.data(), sizeof(Facts));
    bytes.copy(reinterpret_cast<char*>(row.scores.data()), bytes.size(), sizeof(Facts));
    return row;
  }
};

// Tables of one name may share ids as copies do, or by numbering their games from 1. But if they agree on the
// truth and not on the predictions, they are of two models.
class TableOverlap {
 public:
  void add(const ScoredRow& earlier, const ScoredRow& row) {
    if (earlier.facts.file == row.facts.file) return;
    ++rows_;
    if (earlier.facts.played != row.facts.played || earlier.facts.actual != row.facts.actual) return;
    ++with_same_truth_;
    if (!differing_ &&
        !std::ranges::equal(earlier.scores, row.scores, {}, &MetricSample::value, &MetricSample::value))
      differing_ = row;
  }

  std::optional<ScoredRow> sign_of_two_models() const {
    return 10 * with_same_truth_ > 9 * rows_ ? differing_ : std::nullopt;
  }

 private:
  std::uint64_t rows_ = 0, with_same_truth_ = 0;
  std::optional<ScoredRow> differing_;
};

std::string_view text_if_any(const TsvReader& table, std::string_view name) {
  const auto column = table.find(name);
  return column ? table.text(*column) : "";
}

// Scores the rows of all tables, and brings those of each game together.
class RowCollector {
 public:
  RowCollector(const PredictionInput& input, const Log& log)
      : input_(input), ranks_three_(input.models.size()) {
    for (std::size_t model = 0; model < input.models.size(); ++model) {
      games_ = {};
      for (const std::string& path : input.models[model].paths)
        read_table(TsvReader(open_text(path, log)), model, log);
    }
    if (!kind_) throw Error("there is no prediction to score");
    check_filter("--from-ply", "ply", input.selection.from_ply > 1, plies_, log);
    check_filter("--min-clock", "clock", input.selection.min_clock > 0, clocks_, log);
  }

  PredictionKind kind() const { return *kind_; }
  bool tells_games() const { return tells_games_; }
  bool ranks_three(std::size_t model) const { return ranks_three_[model]; }
  std::string where(const ScoredRow& row) const {
    return fmt::format("{}:{}", files_[row.facts.file], row.facts.line);
  }

  // By game, copy, step and model. A game may be of any size, since its repeats wait in a sorter too.
  void for_each_row(const std::function<void(ScoredRow)>& visit) {
    Sorter repeats(kSortingBytes);
    TableOverlap overlap;
    const auto visit_repeats = [&] {
      repeats.drain([&](std::string_view, std::string_view bytes) {
        visit(ScoredRow::unpacked(bytes));
        return true;
      });
    };
    std::optional<ScoredRow> last;
    sorter_.drain([&](std::string_view, std::string_view bytes) {
      ScoredRow row = ScoredRow::unpacked(bytes);
      ScoredRow::Facts& facts = row.facts;
      if (last && last->facts.game != facts.game) visit_repeats();
      if (last && last->place() == row.place()) {
        facts.copy = last->facts.copy + 1;
        overlap.add(*last, row);
      }
      last = row;
      if (facts.copy == 0) {
        visit(std::move(row));
      } else {
        repeats.add(sort_key(facts.copy), row.packed());
      }
      return true;
    });
    visit_repeats();
    if (const auto row = overlap.sign_of_two_models())
      throw Error(where(*row),
                  "this predicts the same as another table, but differently; to compare models, give "
                  "NAME=FILE for each");
  }

 private:
  enum class Seen { NoColumn, NoValue, Values };

  static void check_filter(std::string_view option, std::string_view column, bool used, Seen seen,
                           const Log& log) {
    if (used && seen == Seen::NoColumn)
      throw Error(fmt::format("{} needs the column {}, which no table has", option, column));
    if (used && seen == Seen::NoValue)
      log.note(fmt::format("{} leaves nothing out, as the column {} is empty", option, column));
  }

  void read_table(TsvReader table, std::size_t model, const Log& log) {
    if (table.header().empty()) return;
    const PredictionKind kind = prediction_kind(table);
    if (kind != kind_.value_or(kind))
      throw Error(table.name(), "holds another kind of prediction than the first table");
    if (kind != PredictionKind::Moves && !input_.selection.keeps_all())
      throw UsageError("--from-ply and --min-clock are for moves predicted in games");
    if (kind == PredictionKind::Moves && !GameKeys::tell_games(table)) {
      log.note(table.name() +
               " lacks the column id, and ply too, so there are no intervals: moves of one game are alike");
      tells_games_ = false;
    }
    kind_ = kind;
    files_.push_back(table.name());
    if (table.find("ply")) plies_ = std::max(plies_, Seen::NoValue);
    if (table.find("clock")) clocks_ = std::max(clocks_, Seen::NoValue);
    for (games_.begin_table(); table.next();) {
      const ScoredRow row = score(table, model);
      sorter_.add(sort_key(row.facts.game) + sort_key(row.facts.step), row.packed());
    }
  }

  ScoredRow score(const TsvReader& table, std::size_t model) {
    const std::optional<int> ply = known_whole(table, "ply", 0, 65535);
    const std::optional<double> clock = known_number(table, "clock");
    if (ply) plies_ = Seen::Values;
    if (clock) clocks_ = Seen::Values;
    ScoredRow row{{.game = games_.next(table),
                   .step = GameKeys::step_of(table),
                   .model = model,
                   .file = files_.size() - 1,
                   .line = table.line(),
                   .ply = ply,
                   .rating = known_whole(table, "rating", 0, 65535),
                   .actual = known_number(table, "actual"),
                   .played = hash_bytes(text_if_any(table, "played")),
                   .selected = input_.selection.keeps_all() ||
                               input_.selection.keeps(ply.value_or(input_.selection.from_ply), clock)}};
    row.facts.scored =
        score_row(*kind_, table, {Predictor::Model, static_cast<std::uint8_t>(model)}, row.scores);
    if (row.facts.selected && row.facts.scored && known_number(table, "ranked").value_or(3) >= 3)
      ranks_three_[model] = true;
    return row;
  }

  const PredictionInput& input_;
  Sorter sorter_{kSortingBytes};
  std::optional<PredictionKind> kind_;
  std::vector<std::string> files_;
  std::vector<bool> ranks_three_;
  Seen plies_ = Seen::NoColumn, clocks_ = Seen::NoColumn;
  GameKeys games_;
  bool tells_games_ = true;
};

// Pairs the models' rows, game by game, and adds them to the scoreboard.
class Scorer {
 public:
  Scorer(const PredictionInput& input, const RowCollector& source, Scoreboard& board)
      : input_(input), source_(source), board_(board) {}

  void add(ScoredRow row) {
    if (!rows_.empty()) {
      const ScoredRow::Facts last = rows_.front().facts;
      const bool same_game = row.facts.game == last.game,
                 same_copy = same_game && row.facts.copy == last.copy;
      if (!same_copy || row.facts.step != last.step) end_prediction();
      if (!same_copy) end_puzzle();
      if (!same_game && source_.tells_games()) game_ = Cluster{static_cast<std::uint64_t>(game_) + 1};
    }
    rows_.push_back(std::move(row));
  }

  void finish(const Log& log) {
    if (!rows_.empty()) end_prediction();
    end_puzzle();
    add_best_constant();
    // Or else the top three of an engine that names one move would be made of its forced moves.
    for (std::size_t model = 0; model < input_.models.size(); ++model)
      if (!source_.ranks_three(model)) board_.drop(Metric::Top3, model);
    if (unscored_ > 0)
      log.note(fmt::format("rows left out for lack of a prediction or a true value: {}", unscored_));
    if (repeats_ > 0)
      log.note(
          fmt::format("rows that repeat the id and ply of another, and are pooled with it: {}, such as {}",
                      repeats_, a_repeat_));
  }

 private:
  void require_pairing(std::span<const ScoredRow> rows) const {
    const ScoredRow& first = rows.front();
    if (first.facts.model != 0)
      throw Error(source_.where(first), "this row has none to pair with in " + input_.models[0].paths[0]);
    for (std::size_t model = 1; model < input_.models.size(); ++model) {
      if (model == rows.size() || rows[model].facts.model != model)
        throw Error(input_.models[model].paths[0], "has no row to pair with " + source_.where(first));
      if (rows[model].facts.played != first.facts.played || rows[model].facts.actual != first.facts.actual)
        throw Error(source_.where(rows[model]),
                    fmt::format("{} is not as at {}, which has the same id and ply",
                                first.facts.actual ? "actual" : "played", source_.where(first)));
    }
  }

  // What each model made of one position or player.
  void add_prediction(std::span<const ScoredRow> rows) {
    if (!std::ranges::all_of(rows, [](const ScoredRow& row) { return row.facts.selected; })) return;
    require_pairing(rows);
    const ScoredRow::Facts& facts = rows.front().facts;
    if (facts.copy > 0 && repeats_++ == 0) a_repeat_ = source_.where(rows.front());
    if (!std::ranges::all_of(rows, [](const ScoredRow& row) { return row.facts.scored; })) {
      ++unscored_;
      whole_ = false;
      return;
    }
    scores_.clear();
    rating_.reset();
    for (const ScoredRow& row : rows) {
      scores_.insert(scores_.end(), row.scores.begin(), row.scores.end());
      if (!rating_) rating_ = row.facts.rating;
    }
    if (source_.kind() == PredictionKind::Ratings) actuals_.add({game_, *facts.actual});
    if (source_.kind() == PredictionKind::Puzzles) move_solved_to_puzzle();
    add_to_slices(scores_, facts.ply);
  }

  void end_prediction() {
    add_prediction(rows_);
    rows_.clear();
  }

  void end_puzzle() {
    if (whole_) add_to_slices(puzzle_scores_, std::nullopt);
    puzzle_scores_.clear();
    whole_ = true;
  }

  void move_solved_to_puzzle() {
    for (const MetricSample& score : scores_) {
      if (score.metric != Metric::Solved) continue;
      const auto so_far = std::ranges::find(puzzle_scores_, score.predictor, &MetricSample::predictor);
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
    if (source_.kind() != PredictionKind::Moves && source_.kind() != PredictionKind::Puzzles) return;
    if (rating_) board_.add(rating_slice(*rating_, input_.rating_band), game_, scores);
    if (ply) board_.add(ply_slice(*ply), game_, scores);
  }

  // No single guess has a smaller mean error than the median.
  void add_best_constant() {
    const double median = actuals_.median().value;
    actuals_.visit([&](Observation actual) {
      scores_.clear();
      score_rating(actual.value, median, {Predictor::Constant}, scores_);
      board_.add({}, actual.cluster, scores_);
    });
  }

  const PredictionInput& input_;
  const RowCollector& source_;
  Scoreboard& board_;
  std::vector<MetricSample> scores_;
  ObservationSpool actuals_;
  std::uint64_t unscored_ = 0, repeats_ = 0;
  std::string a_repeat_;

  // Of the current game.
  Cluster game_{};
  std::vector<ScoredRow> rows_;  // Of its current step.
  std::optional<int> rating_;
  bool whole_ = true;
  std::vector<MetricSample> puzzle_scores_;
};

}  // namespace

bool GameKeys::tell_games(const TsvReader& table) { return table.find("id") || table.find("ply"); }

int GameKeys::step_of(const TsvReader& table) {
  return known_whole(table, "ply", 0, 65535).value_or(text_if_any(table, "side") == "black");
}

std::uint64_t GameKeys::next(const TsvReader& table) {
  const int step = step_of(table);
  if (step <= std::exchange(step_, step)) ++runs_;
  const std::string_view id = text_if_any(table, "id");
  return means_unknown(id) ? scramble(runs_) : hash_bytes(id);
}

Scoreboard score_predictions(const PredictionInput& input, const Log& log) {
  std::vector<std::string> names;
  names.reserve(input.models.size());
  for (const ModelTables& model : input.models) names.push_back(model.name);
  Scoreboard board(std::move(names));

  RowCollector rows(input, log);
  Scorer scorer(input, rows, board);
  rows.for_each_row([&](ScoredRow row) { scorer.add(std::move(row)); });
  scorer.finish(log);
  if (board.empty()) throw Error("there is no prediction to score");
  return board;
}

}  // namespace plypipe::evaluation
