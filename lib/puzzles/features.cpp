#include "puzzles/features.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "chess/exchange.hpp"
#include "chess/movegen.hpp"
#include "puzzles/puzzle.hpp"
#include "search/search.hpp"

namespace plypipe::puzzles {
namespace {

constexpr std::array kSolverRatings{800, 1400, 2000, 2600};
constexpr int kOpponentRating = 1700, kTemptedRating = 1400;
constexpr int kShallowDepth = 5;
constexpr std::uint64_t kShallowNodes = 500;

class FeatureRow {
 public:
  template <class... Numbers>
  void add(Numbers... numbers) {
    (values_.push_back(static_cast<float>(numbers)), ...);
  }
  void add_one_of(int chosen, int count) {
    for (int i = 0; i < count; ++i) add(i == chosen);
  }
  const std::vector<float>& values() const { return values_; }

 private:
  std::vector<float> values_;
};

struct PuzzleStep {
  History before;  // Up to the solver's move.
  Move move;
  std::vector<Move> right = right_moves(before.now, move);
  policy::PositionProbe probed;
  FeatureRow row;

  bool is_right(Move other) const { return std::ranges::count(right, other) > 0; }
};

double squashed(search::MoverValue score) { return score / (400.0 + std::abs(score)); }
double log_count(std::integral auto count) { return std::log(std::max<double>(1, count)) / 2; }
double log_chance(double logarithm) { return std::max(logarithm, -10.0) / 2 + 0.5; }
double pawns(int centipawns) { return std::clamp(centipawns / 500.0, -3.0, 3.0); }

int king_steps(Square a, Square b) {
  return std::max(std::abs(file_of(a) - file_of(b)), std::abs(rank_of(a) - rank_of(b)));
}

void describe_line(PuzzleStep& step, std::span<const Move> moves) {
  const Position& position = step.before.now;
  const Color solver = position.mover();
  const std::span<const Move> rest = moves.subspan(step.before.moves.size());
  const int lead = material_lead(position, solver);
  int least = lead;
  Position end = position;
  for (const Move move : rest) {
    end.play(move);
    least = std::min(least, material_lead(end, solver));
  }
  step.row.add(step.before.moves.size() == 1, rest.size() == 1, 2 * log_count(moves.size() / 2),
               log_count(rest.size()), is_checkmate(end), pawns(lead),
               pawns(material_lead(end, solver) - lead), pawns(least - lead));
}

void describe_position(PuzzleStep& step) {
  const Position& position = step.before.now;
  int checks = 0, captures = 0;
  for (const policy::MoveProbe& probed : step.probed.moves) {
    checks += int{after(position, probed.move).in_check()};
    captures += int{position.is_capture(probed.move)};
  }
  const Bitboard officers = position.occupied() & ~position.pieces(Pawn) & ~position.pieces(King);
  step.row.add(position.in_check(), log_count(step.probed.moves.size()) - 1.5, log_count(1 + checks),
               log_count(1 + captures), std::popcount(officers) / 4.0 - 2,
               std::popcount(position.pieces(Pawn)) / 4.0 - 2, position.pieces(Queen) == 0,
               squashed(step.probed.overview.plain), squashed(step.probed.overview.threat));
}

void describe_move(PuzzleStep& step) {
  const Position &position = step.before.now, next = after(position, step.move);
  const Color solver = position.mover();
  const Square from = step.move.from(), to = step.move.to();
  const std::vector<Move>& past = step.before.moves;
  const Bitboard checkers = next.attackers(solver, next.king(~solver), next.occupied());
  const int gain = exchange_gain(position, step.move);
  int targets = 0, discovered = 0;
  for (const Square square : Squares(next.pieces(~solver) & ~next.pieces(Pawn))) {
    const Bitboard attackers = next.attackers(solver, square, next.occupied());
    targets += int{has(attackers, to)};
    discovered += int{(attackers & ~bit(to) & ~position.attackers(solver, square, position.occupied())) != 0};
  }
  step.row.add_one_of(position.type_on(from), 6);
  step.row.add_one_of(position.is_capture(step.move) ? position.type_on(to) : NoPiece, 5);
  step.row.add(checkers != 0, (checkers & ~bit(to)) != 0, is_checkmate(next), step.move.promotion() == Queen,
               step.move.promotion() < Queen, to == past.back().to(),
               past.size() > 1 && from == past[past.size() - 2].to(),
               (rank_of(to) - rank_of(from)) * (solver == White ? 1 : -1) / 3.0,
               king_steps(from, to) / 2.0 - 1, king_steps(to, next.king(~solver)) / 2.0 - 1.5, pawns(gain),
               gain < 0, targets / 2.0, discovered, next.attackers(~solver, to, next.occupied()) != 0,
               position.attackers(~solver, from, position.occupied()) != 0);
}

// How the move and its best rival look to someone who plays out the captures.
void describe_glance(PuzzleStep& step, policy::QuiescenceProbe& probe) {
  const policy::MoveProbe& own = *step.probed.find(step.move);
  search::MoverValue rival = -search::kMate;
  int rank = 1;
  for (const policy::MoveProbe& other : step.probed.moves) {
    if (step.is_right(other.move)) continue;
    rival = std::max(rival, other.quiescent);
    rank += int{other.quiescent > own.quiescent};
  }
  step.row.add(squashed(own.plain), squashed(own.quiescent),
               squashed(probe.look_again(step.before.now, own).score), squashed(rival), log_count(rank));
}

void describe_choice(PuzzleStep& step, std::span<const float> logs) {
  double chance = 0, entropy = 0;
  float likeliest = std::numeric_limits<float>::lowest();
  for (std::size_t i = 0; i < logs.size(); ++i) {
    entropy -= std::exp(logs[i]) * logs[i];
    if (!step.is_right(step.probed.moves[i].move)) continue;
    chance += std::exp(logs[i]);
    likeliest = std::max(likeliest, logs[i]);
  }
  const auto above = std::ranges::count_if(logs, [likeliest](float other) { return other > likeliest; });
  step.row.add(log_chance(std::log(chance)), 2 * chance - 1, log_chance(std::log(std::max(1 - chance, 0.0))),
               2 * log_count(1 + above), entropy - 1);
}

// The wrong move that people like most, or the right one if there is no other.
void describe_temptation(PuzzleStep& step, std::span<const float> logs, policy::QuiescenceProbe& probe) {
  const Position& position = step.before.now;
  const auto appeal = [&](std::size_t i) {
    return std::pair(!step.is_right(step.probed.moves[i].move), logs[i]);
  };
  std::size_t chosen = 0;
  for (std::size_t i = 1; i < logs.size(); ++i)
    if (appeal(i) > appeal(chosen)) chosen = i;
  const policy::MoveProbe& wrong = step.probed.moves[chosen];
  step.row.add(log_chance(logs[chosen]), squashed(wrong.quiescent),
               squashed(probe.look_again(position, wrong).score), pawns(material_won(position, wrong.move)),
               after(position, wrong.move).in_check(), wrong.move.from() == step.move.from(),
               wrong.move.to() == step.move.to());
}

// How natural the opponent's move is.
void describe_opponent(PuzzleStep& step, const Position& position, std::span<const policy::MoveProbe> probes,
                       std::span<const float> logs) {
  const Move move = step.before.moves.back();
  const auto played = std::ranges::find(probes, move, &policy::MoveProbe::move);
  step.row.add(log_chance(logs[static_cast<std::size_t>(played - probes.begin())]),
               log_count(probes.size()) - 1, pawns(material_won(position, move)),
               squashed(played->quiescent));
}

// The best score among the moves at each depth. One that is out of reach repeats the last.
std::array<search::MoverValue, kShallowDepth> shallow_scores(search::SearchTree& tree, const History& game,
                                                             const std::vector<Move>& moves) {
  std::array<search::MoverValue, kShallowDepth> scores{};
  search::MoverValue latest = -search::kMate;
  tree.set_root(game, kShallowNodes, [&tree] { return tree.nodes() >= kShallowNodes; });
  search::Deepening deepening(tree, moves, 1);
  for (search::MoverValue& score : scores) {
    if (!moves.empty() && !tree.stopped() && deepening.deepen()) latest = deepening.best().front().score;
    score = latest;
  }
  return scores;
}

void describe_searches(PuzzleStep& step, search::SearchTree& tree) {
  std::vector<Move> wrong;
  for (const Move move : legal_moves(step.before.now))
    if (!step.is_right(move)) wrong.push_back(move);
  const auto rivals = shallow_scores(tree, step.before, wrong);
  const auto own = shallow_scores(tree, step.before, {step.move});
  for (std::size_t i = 0; i < own.size(); ++i)
    step.row.add(squashed(own[i]), squashed(rivals[i]), own[i] > rivals[i]);
  step.row.add(log_count(tree.nodes()) - 2, search::is_win(own.back()));
}

std::span<const float> logs_at(policy::Predictor& predictor, policy::FeatureBatch& batch, int rating) {
  batch.clear_conditions();
  for (std::size_t i = 0; i < batch.size(); ++i)
    batch.add(policy::Conditions{.rating = rating, .speed = Speed::Rapid});
  return predictor.log_probabilities(batch);
}

}  // namespace

std::vector<float> Describer::describe(const Position& start, std::span<const Move> moves) {
  assert(!moves.empty() && moves.size() % 2 == 0);
  policy::QuiescenceProbe& probe = predictor_.probe();
  policy::FeatureBatch solver(predictor_.features(), probe), opponent(predictor_.features(), probe);
  std::vector<PuzzleStep> steps;
  policy::State state(start);
  for (History so_far{start}; const Move move : moves) {
    state.probe(probe);
    const bool solvers_turn = so_far.moves.size() % 2 == 1;
    (solvers_turn ? solver : opponent).add(state);
    if (solvers_turn) steps.push_back({.before = so_far, .move = move, .probed = state.turn()});
    state.play(move);
    so_far.play(move);
  }

  for (const int rating : kSolverRatings) {
    const std::span<const float> logs = logs_at(predictor_, solver, rating);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      describe_choice(steps[i], solver.of_position(logs, i));
      if (rating == kTemptedRating) describe_temptation(steps[i], solver.of_position(logs, i), probe);
    }
  }
  const std::span<const float> logs = logs_at(predictor_, opponent, kOpponentRating);
  table_.clear();
  const auto tree = std::make_unique<search::SearchTree>(people_.value, table_, search::Margins{});
  std::vector<float> rows;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    PuzzleStep& step = steps[i];
    describe_opponent(step, opponent.positions[i], opponent.of_position(std::span(opponent.probes), i),
                      opponent.of_position(logs, i));
    describe_line(step, moves);
    describe_position(step);
    describe_move(step);
    describe_glance(step, probe);
    describe_searches(step, *tree);
    assert(step.row.values().size() == kStepFeatures);
    rows.insert(rows.end(), step.row.values().begin(), step.row.values().end());
  }
  return rows;
}

}  // namespace plypipe::puzzles
