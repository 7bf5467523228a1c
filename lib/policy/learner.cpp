#include "policy/learner.hpp"

#include "nn/softmax.hpp"

namespace plypipe::policy {
namespace {

// The first round also answers for itself, which keeps its shortlist good.
constexpr float kFirstRoundWeight = 0.25F;
// The model must play with any of its conditions unknown, and from a position with no history.
constexpr double kOnlyRatingShare = 0.3, kUnknownShare = 0.25;
constexpr double kForgetfulShare = 0.06, kForgettingRate = 0.3;

}  // namespace

struct PolicyLearner::Desk {
  explicit Desk(const IntegerNetwork& value) : glancer(value) {}

  Glancer glancer;
  Network::Memory memory;
  Observations seen;
  std::vector<std::size_t> played;  // For each position in `seen`.
  std::vector<Answer> answers;      // For those, and the pass's earlier ones.
  plypipe::Score score;
};

PolicyLearner::PolicyLearner(Model& model, unsigned threads, int from_ply, Metadata settings)
    : model_(model), value_(model.value), from_ply_(from_ply), settings_(std::move(settings)) {
  for (const std::string& name : model.roster.names()) players_.emplace(name_key(name), players_.size());
  for (unsigned i = 0; i < threads; ++i) desks_.push_back(std::make_unique<Desk>(value_));
}

PolicyLearner::~PolicyLearner() = default;

plypipe::Score PolicyLearner::run(Batch records, Pass pass) {
  Desk& desk = *desks_[pass.thread];
  desk.score = {};
  desk.answers.clear();
  for (const std::string_view record : records) study(Lesson::decode(record), pass, desk);
  mark(pass, desk);
  return desk.score;
}

std::vector<PolicyLearner::Answer> PolicyLearner::examine(std::string_view record) {
  run({&record, 1}, {});
  return desks_.front()->answers;
}

void PolicyLearner::study(const Lesson& lesson, Pass& pass, Desk& desk) const {
  const bool forgetful = pass.learns() && pass.random.uniform() < kForgetfulShare;
  Scene scene(lesson.start);
  int ply = 0;
  for (const Move move : lesson.moves) {
    ++ply;
    if (forgetful && pass.random.uniform() < kForgettingRate) scene = Scene(scene.position());
    if (ply + Scene::kPastTurns >= from_ply_) scene.look(desk.glancer);
    const Lesson::Side& side = lesson.sides[scene.position().mover()];
    if (side.learned && ply >= from_ply_) {
      desk.seen.add(scene);
      describe_conditions(conditions_for(side, pass), desk.seen.conditions);
      desk.played.push_back(static_cast<std::size_t>(scene.turn().find(move) - scene.turn().moves.data()));
      desk.answers.push_back({ply, false});
      if (desk.seen.full()) mark(pass, desk);
    }
    scene.play(move);
  }
}

Conditions PolicyLearner::conditions_for(const Lesson::Side& side, Pass& pass) const {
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

void PolicyLearner::mark(const Pass& pass, Desk& desk) const {
  if (desk.played.empty()) return;
  Network::Memory& memory = desk.memory;
  model_.network.forward(desk.seen, memory);
  const auto answers = std::span(desk.answers).last(desk.played.size());
  for (std::size_t i = 0; i < desk.played.size(); ++i) {
    const auto [loss, right] =
        cross_entropy(desk.seen.of_position(std::span(memory.logits), i), desk.played[i]);
    desk.score += {.samples = 1, .loss = loss, .metrics = {right ? 1.0 : 0.0}};
    answers[i].right = right;
    if (pass.learns())
      cross_entropy(desk.seen.of_position(std::span(memory.first_logits), i), desk.played[i]);
  }
  if (pass.learns()) {
    for (float& d_logit : memory.first_logits) d_logit *= kFirstRoundWeight;
    model_.network.backward(desk.seen, memory, pass.gradient);
  }
  desk.seen.clear();
  desk.played.clear();
}

}  // namespace plypipe::policy
