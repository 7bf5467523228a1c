#include "policy/train/learner.hpp"

#include "nn/softmax.hpp"

namespace plypipe::policy {
namespace {

// The first round also answers for itself, which keeps its shortlist good.
constexpr float kFirstRoundWeight = 0.25F;
// The model must play with any of its conditions unknown, and from a position with no history.
constexpr double kOnlyRatingShare = 0.3, kUnknownShare = 0.25;
constexpr double kForgetfulShare = 0.06, kForgettingRate = 0.3;

}  // namespace

struct PolicyLearner::Workspace {
  Workspace(const value::QuantisedNetwork& value, const FeatureSet& features)
      : probe(value), batch(features) {}

  QuiescenceProbe probe;
  Network::Memory memory;
  FeatureBatch batch;
  std::vector<std::size_t> played;  // For each position in `seen`.
  std::vector<Answer> answers;      // For those, and the pass's earlier ones.
  train::LossSums score;
};

PolicyLearner::PolicyLearner(Model& model, unsigned threads, int from_ply, Metadata settings)
    : model_(model), value_(model.value), from_ply_(from_ply), settings_(std::move(settings)) {
  for (const std::string& name : model.roster.names()) players_.emplace(name_key(name), players_.size());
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

std::vector<PolicyLearner::Answer> PolicyLearner::evaluate(std::string_view record) {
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
    if (side.learned && ply >= from_ply_) {
      workspace.batch.add(state);
      workspace.batch.add(conditions_for(side, pass));
      workspace.played.push_back(
          static_cast<std::size_t>(state.turn().find(move) - state.turn().moves.data()));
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
  if (workspace.played.empty()) return;
  Network::Memory& memory = workspace.memory;
  model_.network.forward(workspace.batch, memory);
  const auto answers = std::span(workspace.answers).last(workspace.played.size());
  for (std::size_t i = 0; i < workspace.played.size(); ++i) {
    const auto [loss, right] =
        nn::cross_entropy(workspace.batch.of_position(std::span(memory.logits), i), workspace.played[i]);
    workspace.score += {.samples = 1, .loss = loss, .metrics = {right ? 1.0 : 0.0}};
    answers[i].right = right;
    if (pass.learns())
      nn::cross_entropy(workspace.batch.of_position(std::span(memory.first_logits), i), workspace.played[i]);
  }
  if (pass.learns()) {
    for (float& d_logit : memory.first_logits) d_logit *= kFirstRoundWeight;
    model_.network.backward(workspace.batch, memory, pass.gradient);
  }
  workspace.batch.clear();
  workspace.played.clear();
}

}  // namespace plypipe::policy
