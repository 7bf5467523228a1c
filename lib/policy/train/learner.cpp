#include "policy/train/learner.hpp"

#include <algorithm>
#include <cmath>

#include "engine/conduct.hpp"
#include "nn/softmax.hpp"
#include "train/move_targets.hpp"

namespace plypipe::policy {
namespace {

// The model must play with any of its conditions unknown, and from a position with no history.
constexpr double kOnlyRatingShare = 0.3, kUnknownShare = 0.25;
constexpr double kForgetfulShare = 0.06, kForgettingRate = 0.3;

// A move with at least this part of the largest share loses little.
constexpr float kApprovedOdds = 0.4F;

void blend_repertoire(const Repertoire& repertoire, const FeatureBatch& batch, std::size_t position,
                      std::span<float> logits) {
  nn::log_softmax(logits);
  repertoire.blend(batch.positions[position], batch.of_position(std::span(batch.probes), position), logits);
}

bool approves(const MoveShares& shares, Move move) {
  const auto found = std::ranges::find(shares, move, &MoveShare::move);
  return found != shares.end() &&
         found->share >= kApprovedOdds * std::ranges::max(shares, {}, &MoveShare::share).share;
}

std::vector<train::MoveTarget> targets_of(const MoveShares& shares, const PositionProbe& turn) {
  std::vector<train::MoveTarget> targets;
  for (const auto& [move, share] : shares)
    targets.push_back({static_cast<std::size_t>(turn.find(move) - turn.moves.data()), share});
  return targets;
}

// The first round also answers for itself, which keeps its shortlist good. It learns shares flattened, as
// only the moves that it rates near its best get a second look.
void first_round_loss(std::span<float> logits, std::vector<train::MoveTarget> targets, float weight) {
  constexpr float kFlattening = 0.4F, kWeightOfOneMove = 0.25F;
  float total = 0;
  for (train::MoveTarget& target : targets) total += target.share = std::pow(target.share, kFlattening);
  for (train::MoveTarget& target : targets) target.share /= total;
  move_loss(logits, targets);
  for (float& d_logit : logits) d_logit *= weight * (targets.size() == 1 ? kWeightOfOneMove : 1);
}

}  // namespace

// What is to be learned of one position.
struct PolicyLearner::Turn {
  int ply;
  std::vector<train::MoveTarget> targets;  // None where the game ended.
  Conduct::Observed conduct;
  float weight = 1;
};

struct PolicyLearner::Workspace {
  Workspace(const value::QuantisedNetwork& value, const FeatureSet& features)
      : probe(value), batch(features, probe) {}

  QuiescenceProbe probe;
  Network::Memory memory;
  FeatureBatch batch;
  std::vector<Turn> turns;            // For each position of the batch.
  std::vector<train::Guess> answers;  // For the moves of the whole pass.
  train::LossSums score;
};

PolicyLearner::PolicyLearner(Model& model, unsigned threads, int from_ply, Metadata settings, double approved)
    : model_(model),
      value_(model.value),
      from_ply_(from_ply),
      approved_(approved),
      settings_(std::move(settings)) {
  for (std::size_t player = 0; player < model.roster.names().size(); ++player) {
    players_.emplace(train::name_key(model.roster.names()[player]), player);
    for (const std::string& spelling : model.roster.other_spellings(player))
      players_.emplace(train::name_key(spelling), player);
  }
  for (unsigned i = 0; i < threads; ++i)
    workspaces_.push_back(std::make_unique<Workspace>(value_, model.network.features()));
}

PolicyLearner::~PolicyLearner() = default;

train::LossSums PolicyLearner::run(train::RecordBatch records, train::Pass pass) {
  Workspace& workspace = *workspaces_[pass.thread];
  workspace.score = {};
  workspace.answers.clear();
  for (const std::string_view record : records) featurise(Example::decode(record), pass, workspace);
  run_batch(pass, workspace);
  return workspace.score;
}

std::vector<train::Guess> PolicyLearner::evaluate(std::string_view record) {
  run({&record, 1}, {});
  return workspaces_.front()->answers;
}

void PolicyLearner::featurise(const Example& example, train::Pass& pass, Workspace& workspace) const {
  const bool forgetful = pass.learns() && pass.random.uniform() < kForgetfulShare;
  State state(example.start);
  int ply = 0;
  for (const Move move : example.moves) {
    ++ply;
    if (forgetful && pass.random.uniform() < kForgettingRate) state = State(state.position());
    if (ply + State::kPastTurns >= from_ply_) state.probe(workspace.probe);
    const Example::Side& side = example.sides[state.position().mover()];
    const MoveShares shares = example.shares.empty() ? MoveShares{{move, 1}} : example.shares[ply - 1];
    const double drawn = pass.learns() && !example.shares.empty() && approves(shares, move) ? approved_ : 1;
    const bool passed_over = shares.empty() || (drawn < 1 && pass.random.uniform() >= drawn);
    // A drawn position stands for those passed over, or the policy would learn to distrust its good moves.
    if (side.learned && ply >= from_ply_ && !passed_over)
      add_turn(example, ply - 1, state, shares, static_cast<float>(1 / drawn), pass, workspace);
    state.play(move);
  }
  const bool ended_by_mover = example.last_decision || example.flag_fell();
  if (!ended_by_mover || !pass.learns() || !example.sides[state.position().mover()].learned) return;
  state.probe(workspace.probe);
  add_turn(example, ply, state, {}, 1, pass, workspace);
}

void PolicyLearner::add_turn(const Example& example, std::size_t index, const State& state,
                             const MoveShares& shares, float weight, train::Pass& pass,
                             Workspace& workspace) const {
  const Conditions conditions = conditions_for(example, index, state.position().mover(), pass);
  Turn turn{static_cast<int>(index) + 1, targets_of(shares, state.turn()), {}, weight};
  if (index == example.moves.size())
    turn.conduct = {.flag_fell = example.flag_fell(),
                    .decision = example.last_decision.value_or(engine::Decision::PlayOn)};
  if (conditions.clocks && !std::isnan(example.timings[index].spent))
    turn.conduct.seconds = example.timings[index].spent;
  workspace.batch.add(state);
  workspace.batch.add(conditions);
  workspace.turns.push_back(std::move(turn));
  if (workspace.batch.full()) run_batch(pass, workspace);
}

Conditions PolicyLearner::conditions_for(const Example& example, std::size_t index, Color mover,
                                         train::Pass& pass) const {
  const Example::Side& side = example.sides[mover];
  Conditions conditions = side.conditions;
  conditions.opponent_rating = example.sides[~mover].conditions.rating;
  if (!example.timings.empty() && !std::isnan(example.timings[index].own)) {
    const Example::Timing& timing = example.timings[index];
    conditions.clocks = {timing.own, timing.opponent, timing.increment};
  }
  if (const auto known = players_.find(side.name); known != players_.end()) conditions.player = known->second;
  if (pass.learns()) {
    const bool only_rating = conditions.rating && pass.random.uniform() < kOnlyRatingShare;
    const auto hidden = [&] { return only_rating || pass.random.uniform() < kUnknownShare; };
    if (!only_rating && hidden()) conditions.rating.reset();
    if (hidden()) conditions.year.reset();
    // Whoever names no speed does not mean bullet.
    const bool hurried = conditions.speed == Speed::Bullet || conditions.speed == Speed::UltraBullet;
    if (hidden() && !hurried) conditions.speed = Speed::Unknown;
    if (hidden()) conditions.player.reset();
    if (hidden()) conditions.opponent_rating.reset();
    // Few games have clocks, so those are seldom hidden.
    if (conditions.clocks && pass.random.uniform() < kUnknownShare) conditions.clocks.reset();
  }
  if (model_.own.player) conditions.player = model_.own.player;
  return conditions;
}

void PolicyLearner::run_batch(const train::Pass& pass, Workspace& workspace) const {
  if (workspace.turns.empty()) return;
  Network::Memory& memory = workspace.memory;
  FeatureBatch& batch = workspace.batch;
  model_.network.forward(batch, memory);
  for (std::size_t i = 0; i < workspace.turns.size(); ++i) {
    const auto& [ply, targets, conduct, weight] = workspace.turns[i];
    const auto logits = batch.of_position(std::span(memory.logits), i),
               first_logits = batch.of_position(std::span(memory.first_logits), i);
    if (model_.network.has_conduct()) Conduct::loss(memory.conduct.view().row(i), conduct);
    if (targets.empty()) {
      for (const std::span<float> unused : {logits, first_logits}) std::ranges::fill(unused, 0);
      continue;
    }
    if (!pass.learns() && !model_.repertoire.empty()) blend_repertoire(model_.repertoire, batch, i, logits);
    const auto [loss, right] = move_loss(logits, targets);
    workspace.score += {.samples = 1, .loss = loss, .metrics = {right ? 1.0 : 0.0}};
    workspace.answers.push_back({ply, right});
    if (!pass.learns()) continue;
    for (float& d_logit : logits) d_logit *= weight;
    first_round_loss(first_logits, targets, weight);
  }
  if (pass.learns()) model_.network.backward(workspace.batch, memory, pass.gradient);
  workspace.batch.clear();
  workspace.turns.clear();
}

}  // namespace plypipe::policy
