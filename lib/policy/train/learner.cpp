#include "policy/train/learner.hpp"

#include <algorithm>

#include "nn/softmax.hpp"

namespace plypipe::policy {
namespace {

// The first round also answers for itself, which keeps its shortlist good.
constexpr float kFirstRoundWeight = 0.25F;
// The model must play with any of its conditions unknown, and from a position with no history.
constexpr double kOnlyRatingShare = 0.3, kUnknownShare = 0.25;
constexpr double kForgetfulShare = 0.06, kForgettingRate = 0.3;

// A move with at least this part of the largest share loses little.
constexpr float kApprovedOdds = 0.4F;

struct Target {
  std::size_t move;  // Among the position's.
  float share;
};

// Replaces the logits with the gradient of the loss. The first target has the largest share.
nn::CrossEntropy cross_entropy(std::span<float> logits, std::span<const Target> targets) {
  float above_first = 0;
  for (const auto& [move, share] : targets.subspan(1))
    above_first += share * (logits[move] - logits[targets[0].move]);
  nn::CrossEntropy result = nn::cross_entropy(logits, targets[0].move);
  for (const auto& [move, share] : targets.subspan(1)) {
    logits[move] -= share;
    logits[targets[0].move] += share;
  }
  result.loss -= above_first;
  return result;
}

bool approves(const MoveShares& shares, Move move) {
  const auto found = std::ranges::find(shares, move, &MoveShare::move);
  return found != shares.end() &&
         found->share >= kApprovedOdds * std::ranges::max(shares, {}, &MoveShare::share).share;
}

std::vector<Target> targets_of(const MoveShares& shares, const PositionProbe& turn) {
  std::vector<Target> targets;
  for (const auto& [move, share] : shares)
    targets.push_back({static_cast<std::size_t>(turn.find(move) - turn.moves.data()), share});
  std::ranges::iter_swap(targets.begin(), std::ranges::max_element(targets, {}, &Target::share));
  return targets;
}

}  // namespace

struct PolicyLearner::Workspace {
  Workspace(const value::QuantisedNetwork& value, const FeatureSet& features)
      : probe(value), batch(features) {}

  QuiescenceProbe probe;
  Network::Memory memory;
  FeatureBatch batch;
  std::vector<std::vector<Target>> targets;  // For each position of the batch.
  std::vector<train::Guess> answers;         // For those, and the pass's earlier ones.
  train::LossSums score;
};

PolicyLearner::PolicyLearner(Model& model, unsigned threads, int from_ply, Metadata settings, double approved)
    : model_(model),
      value_(model.value),
      from_ply_(from_ply),
      approved_(approved),
      settings_(std::move(settings)) {
  for (const std::string& name : model.roster.names())
    players_.emplace(train::name_key(name), players_.size());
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
    const bool passed_over = shares.empty() || (pass.learns() && !example.shares.empty() &&
                                                approves(shares, move) && pass.random.uniform() >= approved_);
    if (side.learned && ply >= from_ply_ && !passed_over) {
      workspace.batch.add(state);
      workspace.batch.add(conditions_for(side, pass));
      workspace.targets.push_back(targets_of(shares, state.turn()));
      workspace.answers.push_back({ply, false});
      if (workspace.batch.full()) run_batch(pass, workspace);
    }
    state.play(move);
  }
}

Conditions PolicyLearner::conditions_for(const Example::Side& side, train::Pass& pass) const {
  Conditions conditions = side.conditions;
  if (const auto known = players_.find(side.name); known != players_.end()) conditions.player = known->second;
  if (pass.learns()) {
    const bool only_rating = conditions.rating && pass.random.uniform() < kOnlyRatingShare;
    const auto hidden = [&] { return only_rating || pass.random.uniform() < kUnknownShare; };
    if (!only_rating && hidden()) conditions.rating.reset();
    if (hidden()) conditions.year.reset();
    if (hidden()) conditions.speed = Speed::Unknown;
    if (hidden()) conditions.player.reset();
  }
  if (model_.own.player) conditions.player = model_.own.player;
  return conditions;
}

void PolicyLearner::run_batch(const train::Pass& pass, Workspace& workspace) const {
  if (workspace.targets.empty()) return;
  Network::Memory& memory = workspace.memory;
  model_.network.forward(workspace.batch, memory);
  const auto answers = std::span(workspace.answers).last(workspace.targets.size());
  for (std::size_t i = 0; i < workspace.targets.size(); ++i) {
    const auto [loss, right] =
        cross_entropy(workspace.batch.of_position(std::span(memory.logits), i), workspace.targets[i]);
    workspace.score += {.samples = 1, .loss = loss, .metrics = {right ? 1.0 : 0.0}};
    answers[i].right = right;
    if (pass.learns())
      cross_entropy(workspace.batch.of_position(std::span(memory.first_logits), i), workspace.targets[i]);
  }
  if (pass.learns()) {
    for (float& d_logit : memory.first_logits) d_logit *= kFirstRoundWeight;
    model_.network.backward(workspace.batch, memory, pass.gradient);
  }
  workspace.batch.clear();
  workspace.targets.clear();
}

}  // namespace plypipe::policy
