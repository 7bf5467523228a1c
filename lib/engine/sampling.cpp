#include "engine/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "engine/mcts.hpp"
#include "engine/time_budget.hpp"
#include "nn/softmax.hpp"

namespace plypipe::engine {

// The work on one request, which pauses whenever it needs the model.
class Sampling::Thought {
 public:
  struct Choice {
    Move move;
    bool refuted;
    float logit;
    float value;  // NaN if it is unknown.

    bool operator<(const Choice& other) const {
      return logit != other.logit ? logit > other.logit : move.bits() < other.move.bits();
    }
  };

  Thought(Evaluator& evaluator, const Request& request, Conditions conditions, Cache* cache,
          std::uint64_t visits)
      : evaluator_(evaluator),
        request_(request),
        legal_(legal_moves(request.game.now)),
        root_{&request.game, legal_, std::move(conditions), request.record, cache},
        visits_(visits),
        started_(request.asked) {}

  const Conditions& conditions() const { return root_.conditions; }

  // Goes on until it has added a query to the batch, which must then run. False once it is done.
  bool step(Batch& batch, SearchControl* control = nullptr) {
    if (!std::exchange(has_asked_, true)) {
      batch.add(evaluator_, root_, evaluation_);
      return true;
    }
    if (visits_ <= 1) return false;
    if (!tree_) tree_ = std::make_unique<Mcts>(root_, evaluation_, request_.candidates);
    if (leaf_) tree_->expand(*std::exchange(leaf_, std::nullopt));
    while (tree_->visits() < visits_ && (control == nullptr || may_go_on(*control)))
      if (auto query = tree_->descend()) {
        batch.add(evaluator_, std::move(*query), leaf_.emplace());
        return true;
      }
    return false;
  }

  // Weighs the candidates as far as the work has got, and returns the best.
  Choice weigh() {
    choices_.clear();
    if (tree_) {
      for (const auto& [move, share, value, refuted] : tree_->root_moves())
        choices_.push_back({move, refuted, std::log(share), value});
    } else {
      weigh_by_model();
    }
    Choice& best = *std::min_element(choices_.begin(), choices_.end());
    // The value of a position is that of the move which the model expects, and of no other.
    if (std::isnan(best.value) && choices_.size() == legal_.size())
      best.value = evaluation_.value.value_or(NAN);
    return best;
  }

  Choice draw(float least_logit, double temperature, Random& random) const {
    std::vector<float> logits(choices_.size());
    for (std::size_t i = 0; i < logits.size(); ++i)
      logits[i] = choices_[i].refuted || choices_[i].logit < least_logit ? -HUGE_VALF : choices_[i].logit;
    return choices_[nn::draw(logits, temperature, random)];
  }

  // So many moves get their scores; all do if they have no shares.
  std::vector<RankedMove> ranking(std::size_t lines) {
    std::sort(choices_.begin(), choices_.end());
    const bool has_shares = tree_ || !evaluation_.logits.empty();
    std::vector<RankedMove> ranked(choices_.size());
    double total = 0;  // A float would round a very small share to 0.
    for (std::size_t i = 0; i < ranked.size(); ++i) {
      ranked[i].move = choices_[i].move;
      if (has_shares)
        total += ranked[i].share.emplace(std::exp(double{choices_[i].logit} - choices_[0].logit));
      if (i < lines || !has_shares) ranked[i].score = score_of(choices_[i]);
    }
    for (RankedMove& move : ranked)
      if (move.share) *move.share /= total;
    return ranked;
  }

  // This ends the thought.
  Answer answer(const Choice& choice, std::vector<RankedMove> ranked) {
    std::vector<Move> line = line_of(choice.move);
    return {.move = choice.move,
            .ponder = line.size() > 1 ? line[1] : Move{},
            .score = score_of(choice),
            .ranked = std::move(ranked),
            .line = std::move(line),
            .evaluation = std::move(evaluation_)};
  }

  SearchInfo info(Move move, std::optional<MoverScore> score) const {
    SearchInfo info{.score = score, .nodes = tree_ ? tree_->visits() : 1, .line = line_of(move)};
    info.depth = info.selective_depth = static_cast<int>(info.line.size());
    return info;
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool may_go_on(SearchControl& control) {
    const TimeBudget budget = time_budget(request_.limits);
    const auto now = Clock::now();
    if (control.pondering) started_ = now;
    if (now - reported_ >= std::chrono::seconds(1)) {
      reported_ = now;
      const Choice best = weigh();
      control.report(info(best.move, score_of(best)));
    }
    return !control.stop &&
           !(budget.most && now - started_ >= std::min(budget.usual.value_or(*budget.most), *budget.most));
  }

  void weigh_by_model() {
    const std::vector<float>& values = evaluation_.move_values;
    const std::vector<float>& logits = evaluation_.logits.empty() ? values : evaluation_.logits;
    choices_.resize(legal_.size());
    for (std::size_t i = 0; i < legal_.size(); ++i) {
      choices_[i].move = legal_[i];
      choices_[i].logit = logits[i];
      choices_[i].value = values.empty() ? NAN : values[i];
    }
    if (request_.candidates.size() < legal_.size())
      std::erase_if(choices_, [this](const Choice& choice) {
        return std::ranges::count(request_.candidates, choice.move) == 0;
      });
  }

  std::optional<MoverScore> score_of(const Choice& choice) const {
    if (std::isnan(choice.value)) return std::nullopt;
    return score_of_move(request_.game.now, choice.move, choice.value);
  }

  std::vector<Move> line_of(Move move) const { return tree_ ? tree_->line_of(move) : std::vector{move}; }

  Evaluator& evaluator_;
  const Request& request_;
  MoveList legal_;
  Query root_;
  std::uint64_t visits_;
  Clock::time_point started_, reported_ = started_;

  bool has_asked_ = false;
  Evaluation evaluation_;
  std::unique_ptr<Mcts> tree_;
  std::optional<Evaluation> leaf_;  // While the tree waits for it.
  std::vector<Choice> choices_;
};

Sampling::Sampling(Parts parts) : parts_(std::move(parts)) {
  options().check("Search", searches_);
  options().spin("MultiPV", lines_, {1, 256});
}

Sampling::~Sampling() = default;

void Sampling::new_game() {
  parts_.sampler->new_game();
  prepared_.reset();
}

std::unique_ptr<Sampling::Thought> Sampling::begin(const Request& request, Purpose purpose) const {
  Conditions conditions = parts_.conditions(request);
  std::uint64_t visits = Mcts::visit_limit(request.limits);
  if (!searches_)
    visits = purpose == Purpose::Play && parts_.style.nodes != nullptr
                 ? std::min(visits, parts_.style.nodes(conditions))
                 : 1;
  return std::make_unique<Thought>(*parts_.evaluator, request, std::move(conditions), cache_.get(), visits);
}

bool Sampling::prepare(const Request& request, Batch& batch) {
  if (!prepared_) prepared_ = begin(request, Purpose::Play);
  return prepared_->step(batch);
}

Answer Sampling::think(const Request& request, SearchControl& control) {
  const std::unique_ptr<Thought> thought = prepared_ ? std::move(prepared_) : begin(request, Purpose::Play);
  for (Batch batch; thought->step(batch, &control);) batch.run();
  Thought::Choice choice = thought->weigh();
  if (double temperature = parts_.sampler->temperature(); temperature > 0) {
    const Style& style = parts_.style;
    if (style.tempering != nullptr) temperature *= style.tempering(request.game.now, thought->conditions());
    Random random = parts_.sampler->random_for(request);
    const float gap = style.least_odds > 0 ? -std::log(style.least_odds) : HUGE_VALF;
    choice = thought->draw(choice.logit - gap, temperature, random);
  }
  Answer answer = thought->answer(choice, lines_ > 1 ? thought->ranking(lines_) : std::vector<RankedMove>());
  if (searches_) answer.evaluation.conduct.reset();  // It plays for strength, and not as people do.
  if (control.on_info) report(*thought, request, answer, control);
  return answer;
}

void Sampling::report(const Thought& thought, const Request& request, const Answer& answer,
                      SearchControl& control) const {
  if (lines_ == 1) return control.report(thought.info(answer.move, answer.score));
  for (int line = 0; line < lines_ && line < std::ssize(answer.ranked); ++line) {
    const auto& [move, share, score] = answer.ranked[line];
    SearchInfo info = thought.info(move, score);
    info.line_number = line + 1;
    control.report(info);
    if (share)
      control.say(fmt::format("{} probability {:.4f}", to_uci(move, request.game.now.chess960()), *share));
  }
}

Answer Sampling::analyse(const Request& request) { return std::move(analyse_all({&request, 1}).front()); }

std::vector<Answer> Sampling::analyse_all(std::span<const Request> requests) {
  std::vector<Answer> answers;
  answers.reserve(requests.size());
  SearchControl control;
  Batch batch;
  while (answers.size() < requests.size()) {
    std::vector<std::unique_ptr<Thought>> thoughts;
    for (std::size_t i = answers.size(); i < requests.size() && thoughts.size() < batch_size(); ++i)
      thoughts.push_back(begin(requests[i], Purpose::Analysis));
    do {
      for (const auto& thought : thoughts) thought->step(batch, &control);
    } while (batch.run());
    for (const auto& thought : thoughts) {
      const Thought::Choice best = thought->weigh();
      Answer& answer = answers.emplace_back(thought->answer(best, thought->ranking(lines_)));
      const std::optional<Conduct>& conduct = answer.evaluation.conduct;
      if (const auto& clocks = thought->conditions().clocks; clocks && conduct)
        answer.think_time = Millis(std::llround(1000 * conduct->expected_seconds(clocks->own)));
    }
  }
  return answers;
}

}  // namespace plypipe::engine
