#include "value/value_search.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "value/deepening.hpp"
#include "value/time_budget.hpp"

namespace plypipe {
namespace {

using namespace search;
using Trees = std::vector<std::unique_ptr<SearchTree>>;

// Any limit allows a first iteration, so that the move is a sane one, unless it takes more than this.
constexpr std::uint64_t kMostNodesPastLimit = 10000;

std::array<int, 3> win_draw_loss(Score score) {
  constexpr double kEvenOddsOfWinning = 200, kSpread = 110;  // In centipawns.
  const auto wins = [](Score lead) {
    return static_cast<int>(std::lround(1000 / (1 + std::exp((kEvenOddsOfWinning - lead) / kSpread))));
  };
  return {wins(score), 1000 - wins(score) - wins(-score), wins(-score)};
}

// The search of the first thread, which watches the limits and speaks for all.
class LeadSearch {
 public:
  LeadSearch(const Trees& trees, const TranspositionTable& table, const MoveRequest& request, int lines,
             ThinkingLink& link)
      : trees_(trees),
        table_(table),
        request_(request),
        link_(link),
        budget_(time_budget(request.limits)),
        deepening_(*trees[0], request.candidates, lines) {
    trees[0]->set_root(request.game, request.limits.nodes.value_or(0), [this] {
      return (deepening_.depth() > 0 || trees_[0]->nodes() > kMostNodesPastLimit) && is_out_of_means();
    });
  }

  std::vector<Thought> run() {
    while (deepening_.deepen() && !is_out_of_means() && !is_deep_enough() && !is_time_to_move()) report();
    return report();
  }

 private:
  Duration elapsed() const { return std::chrono::steady_clock::now() - request_.asked; }

  std::uint64_t nodes() const {
    std::uint64_t sum = 0;
    for (const auto& tree : trees_) sum += tree->nodes();
    return sum;
  }

  // Time spent pondering counts once the move is hit, so a long ponder gives a quick answer.
  bool is_out_of_means() const {
    if (link_.stop || (request_.limits.nodes && nodes() >= *request_.limits.nodes)) return true;
    return budget_.most && !link_.pondering && elapsed() >= *budget_.most;
  }

  bool is_deep_enough() const {
    const GoLimits& limits = request_.limits;
    const int depth = deepening_.depth();
    if (depth >= std::min(limits.depth.value_or(kMostDepth), kMostDepth)) return true;
    // Reductions hide a mate from the iteration that is just long enough for it; hence the margins.
    const Score score = deepening_.best().front().score;
    if (limits.mate)
      return (is_win(score) && moves_to_mate(score) <= *limits.mate) || depth > 4 * *limits.mate + 12;
    const Score last = deepening_.best().back().score;
    return budget_.most && is_mate(last) && depth > 4 * std::abs(moves_to_mate(last)) + 8;
  }

  bool is_time_to_move() {
    const RootMove& best = deepening_.best().front();
    stable_iterations_ = best.move == last_best_ ? stable_iterations_ + 1 : 0;
    const double share = static_cast<double>(best.nodes) / static_cast<double>(trees_[0]->nodes());
    const Difficulty difficulty{stable_iterations_, share, last_score_ - best.score};
    last_best_ = best.move;
    last_score_ = best.score;
    if (!budget_.usual || link_.pondering) return false;
    const bool forced = request_.candidates.size() == 1 && deepening_.depth() >= 6;
    return forced || elapsed() >= *budget_.usual * time_factor(difficulty);
  }

  Thought describe(const RootMove& root) const {
    Thought thought{.depth = std::max(deepening_.depth(), 1),
                    .selective_depth = trees_[0]->deepest_ply(),
                    .nodes = nodes(),
                    .hash_full = table_.per_mille_full(),
                    .line = root.line};
    if (root.score == -kInfinite) return thought;
    if (is_mate(root.score))
      thought.mate_in = moves_to_mate(root.score);
    else
      thought.centipawns = root.score;
    if (root.bound != Exact)
      thought.bound = root.bound == Lower ? Thought::Bound::Lower : Thought::Bound::Upper;
    thought.win_draw_loss = win_draw_loss(root.score);
    return thought;
  }

  std::vector<Thought> report() const {
    std::vector<Thought> thoughts;
    for (const RootMove& root : deepening_.best()) {
      thoughts.push_back(describe(root));
      thoughts.back().line_number = static_cast<int>(thoughts.size());
      link_.report(thoughts.back());
    }
    return thoughts;
  }

  const Trees& trees_;
  const TranspositionTable& table_;
  const MoveRequest& request_;
  ThinkingLink& link_;
  TimeBudget budget_;
  Deepening deepening_;
  Move last_best_{};
  Score last_score_ = kDraw;
  int stable_iterations_ = 0;
};

}  // namespace

ValueSearch::ValueSearch(const ValueNetwork& network) : network_(network) { set_threads(1); }

ValueSearch::~ValueSearch() = default;

void ValueSearch::set_threads(int threads) {
  const auto wanted = static_cast<std::size_t>(threads);
  while (trees_.size() < wanted) trees_.push_back(std::make_unique<SearchTree>(network_, table_));
  trees_.resize(wanted);
}

void ValueSearch::forget() {
  table_.clear();
  for (auto& tree : trees_) tree = std::make_unique<SearchTree>(network_, table_);
}

std::vector<Thought> ValueSearch::search(const MoveRequest& request, int lines, ThinkingLink& link) {
  table_.begin_search();
  LeadSearch lead(trees_, table_, request, lines, link);
  std::atomic<bool> done = false;
  std::vector<std::jthread> others;
  others.reserve(trees_.size());
  for (const auto& tree : std::span(trees_).subspan(1)) {
    tree->set_root(request.game, 0, [&done] { return done.load(); });
    others.emplace_back([&, &tree = *tree](const std::stop_token& token) {
      // However this function is left, ending one thread tells them all.
      const std::stop_callback on_end(token, [&done] { done = true; });
      Deepening deepening(tree, request.candidates, lines);
      while (deepening.depth() < kMostDepth && deepening.deepen()) {
      }
    });
  }
  return lead.run();
}

}  // namespace plypipe
