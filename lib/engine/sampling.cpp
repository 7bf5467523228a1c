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

  // Ranks the candidates, and names the first. So many of them get their scores; all do if they have no
  // shares.
  Answer answer(std::size_t lines) {
    rank();
    const bool has_shares = tree_ || !evaluation_.logits.empty();
    double total = 0;
    for (const Choice& choice : choices_) total += choice.odds;
    Answer answer;
    answer.ranked.reserve(choices_.size());
    for (const Choice& choice : choices_)
      answer.ranked.push_back(
          {choice.move, has_shares ? std::optional(choice.odds / total) : std::nullopt,
           answer.ranked.size() < lines || !has_shares ? score_of(choice) : std::nullopt});
    choose(0, answer);
    answer.evaluation = std::move(evaluation_);
    return answer;
  }

  // Of a move in the answer's ranking.
  std::size_t draw_rank(double temperature, double least_odds, Random& random) const {
    std::vector<float> logits;
    logits.reserve(choices_.size());
    for (const Choice& choice : choices_)
      logits.push_back(choice.refuted || choice.odds < least_odds ? -HUGE_VALF : choice.logit);
    return nn::draw(logits, temperature, random);
  }

  void choose(std::size_t rank, Answer& answer) const {
    answer.move = choices_[rank].move;
    answer.score = score_of(choices_[rank]);
    answer.line = line_of(answer.move);
    answer.ponder = answer.line.size() > 1 ? answer.line[1] : Move{};
  }

  SearchInfo info(Move move, std::optional<MoverScore> score) const {
    SearchInfo info{.score = score, .nodes = tree_ ? tree_->visits() : 1, .line = line_of(move)};
    info.depth = info.selective_depth = static_cast<int>(info.line.size());
    return info;
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Choice {
    Move move;
    bool refuted;
    float logit;
    std::optional<float> value;
    double odds = 0;  // Beside the first. A float would round a very small one to 0.
  };

  bool may_go_on(SearchControl& control) {
    const TimeBudget budget = time_budget(request_.limits);
    const auto now = Clock::now();
    if (control.pondering) started_ = now;
    if (now - reported_ >= std::chrono::seconds(1)) {
      reported_ = now;
      rank();
      control.report(info(choices_.front().move, score_of(choices_.front())));
    }
    return !control.stop &&
           !(budget.most && now - started_ >= std::min(budget.usual.value_or(*budget.most), *budget.most));
  }

  void rank() {
    choices_.clear();
    choices_.reserve(request_.candidates.size());
    const std::vector<float>&logits = evaluation_.logits, &values = evaluation_.move_values;
    if (tree_) {
      for (const auto& [move, share, value, refuted] : tree_->root_moves())
        choices_.push_back({move, refuted, std::log(share), value});
    } else {
      const bool all = request_.candidates.size() >= legal_.size() && !request_.restricted;
      for (std::size_t i = 0; i < legal_.size(); ++i)
        if (all || std::ranges::count(request_.candidates, legal_[i]) > 0)
          choices_.push_back({legal_[i], false, logits.empty() ? values[i] : logits[i],
                              values.empty() ? std::nullopt : std::optional(values[i])});
    }
    std::ranges::sort(choices_, [](const Choice& a, const Choice& b) {
      return a.logit != b.logit ? a.logit > b.logit : a.move.bits() < b.move.bits();
    });
    for (Choice& choice : choices_) choice.odds = std::exp(double{choice.logit} - choices_.front().logit);
    // The value of a position is that of the move which the model expects, and of no other.
    if (!choices_.front().value && choices_.size() == legal_.size())
      choices_.front().value = evaluation_.value;
  }

  std::optional<MoverScore> score_of(const Choice& choice) const {
    if (!choice.value) return std::nullopt;
    return score_of_move(request_.game.now, choice.move, *choice.value);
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
  Answer answer = thought->answer(lines_);
  if (searches_) answer.evaluation.conduct.reset();  // It plays for strength, and not as people do.

  const Style& style = parts_.style;
  if (double temperature = parts_.sampler->temperature(); temperature > 0) {
    if (style.tempering != nullptr) temperature *= style.tempering(request.game.now, thought->conditions());
    Random random = parts_.sampler->random_for(request);
    thought->choose(thought->draw_rank(temperature, style.least_odds, random), answer);
  }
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
      Answer& answer = answers.emplace_back(thought->answer(lines_));
      const std::optional<Conduct>& conduct = answer.evaluation.conduct;
      if (const auto& clocks = thought->conditions().clocks; clocks && conduct)
        answer.think_time = Millis(std::llround(1000 * conduct->expected_seconds(clocks->own)));
    }
  }
  return answers;
}

}  // namespace plypipe::engine
