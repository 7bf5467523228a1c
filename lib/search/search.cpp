#include "search/search.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "engine/time_budget.hpp"

namespace plypipe::search {
namespace {

using Trees = std::vector<std::unique_ptr<SearchTree>>;

// Any limit allows a first iteration, so that the move is a sane one, unless it takes more than this.
constexpr std::uint64_t kMostNodesPastLimit = 10000;

std::array<int, 3> win_draw_loss(MoverValue score) {
  constexpr double kEvenOddsOfWinning = 200, kSpread = 110;  // In centipawns.
  const auto wins = [](MoverValue lead) {
    return static_cast<int>(std::lround(1000 / (1 + std::exp((kEvenOddsOfWinning - lead) / kSpread))));
  };
  return {wins(score), 1000 - wins(score) - wins(-score), wins(-score)};
}

engine::MoverScore score_of(MoverValue value) {
  return {is_mate(value), is_mate(value) ? moves_to_mate(value) : value};
}

// The search of the first thread, which watches the limits and speaks for all.
class LeadSearch {
 public:
  LeadSearch(const Trees& trees, const TranspositionTable& table, const engine::Request& request, int lines,
             engine::SearchControl& control)
      : trees_(trees),
        table_(table),
        request_(request),
        control_(control),
        budget_(time_budget(request.limits)),
        deepening_(*trees[0], request.candidates, lines) {
    trees[0]->set_root(request.game, request.limits.nodes.value_or(0), [this] {
      return (deepening_.depth() > 0 || trees_[0]->nodes() > kMostNodesPastLimit) && limit_reached();
    });
  }

  std::vector<engine::SearchInfo> run() {
    while (deepening_.deepen() && !limit_reached() && !is_deep_enough() && !is_time_to_move())
      if (control_.on_info) {
        report();
      } else {
        control_.score = score_of(deepening_.best().front().score);
        control_.scored_move = deepening_.best().front().move;
      }
    return report();
  }

 private:
  engine::Duration elapsed() const { return std::chrono::steady_clock::now() - request_.asked; }

  std::uint64_t nodes() const {
    std::uint64_t sum = 0;
    for (const auto& tree : trees_) sum += tree->nodes();
    return sum;
  }

  // Time spent pondering counts once the move is hit, so a long ponder gives a quick answer.
  bool limit_reached() const {
    if (control_.stop || (request_.limits.nodes && nodes() >= *request_.limits.nodes)) return true;
    return budget_.most && !control_.pondering && elapsed() >= *budget_.most;
  }

  bool is_deep_enough() const {
    const engine::Limits& limits = request_.limits;
    const int depth = deepening_.depth();
    if (depth >= std::min(limits.depth.value_or(kMostDepth), kMostDepth)) return true;
    // Reductions hide a mate from the iteration that is just long enough for it; hence the margins.
    const MoverValue score = deepening_.best().front().score;
    if (limits.mate)
      return (is_win(score) && moves_to_mate(score) <= *limits.mate) || depth > 4 * *limits.mate + 12;
    const MoverValue last = deepening_.best().back().score;
    return budget_.most && is_mate(last) && depth > 4 * std::abs(moves_to_mate(last)) + 8;
  }

  bool is_time_to_move() {
    const RootMove& best = deepening_.best().front();
    stable_iterations_ = best.move == last_best_ ? stable_iterations_ + 1 : 0;
    const double share = static_cast<double>(best.nodes) / static_cast<double>(trees_[0]->nodes());
    const engine::Difficulty difficulty{stable_iterations_, share, last_score_ - best.score};
    last_best_ = best.move;
    last_score_ = best.score;
    if (!budget_.usual || control_.pondering) return false;
    const bool forced = request_.candidates.size() == 1 && deepening_.depth() >= 6;
    return forced || elapsed() >= *budget_.usual * time_factor(difficulty);
  }

  engine::SearchInfo describe(const RootMove& root) const {
    engine::SearchInfo info{
        .depth = std::max(deepening_.depth(), 1),
        .selective_depth = trees_[0]->deepest_ply(),
        .nodes = nodes(),
        .hash_full = control_.on_info ? std::optional(table_.per_mille_full()) : std::nullopt,
        .line = root.line.empty() ? std::vector{root.move} : root.line};
    if (root.score == -kInfinite) return info;
    info.score = score_of(root.score);
    if (root.bound != Exact)
      info.bound = root.bound == Lower ? engine::SearchInfo::Bound::Lower : engine::SearchInfo::Bound::Upper;
    info.win_draw_loss = win_draw_loss(root.score);
    return info;
  }

  std::vector<engine::SearchInfo> report() const {
    std::vector<engine::SearchInfo> infos;
    for (const RootMove& root : deepening_.best()) {
      infos.push_back(describe(root));
      infos.back().line_number = static_cast<int>(infos.size());
      control_.report(infos.back());
    }
    return infos;
  }

  const Trees& trees_;
  const TranspositionTable& table_;
  const engine::Request& request_;
  engine::SearchControl& control_;
  engine::TimeBudget budget_;
  Deepening deepening_;
  Move last_best_{};
  MoverValue last_score_ = kDraw;
  int stable_iterations_ = 0;
};

}  // namespace

Deepening::Deepening(SearchTree& tree, const std::vector<Move>& candidates, int lines) : tree_(tree) {
  moves_.reserve(candidates.size());
  for (const Move move : candidates) moves_.push_back({move});
  best_.assign(moves_.begin(), moves_.begin() + std::min(lines, static_cast<int>(moves_.size())));
}

// Aspiration: a narrow window around the last score is cheap, and is widened when the score falls outside.
void Deepening::search_line(std::size_t line) {
  const MoverValue expected = best_[line].score;
  MoverValue width = depth_ < 4 ? 2 * kInfinite : 16 + std::abs(expected) / 16;
  MoverValue alpha = std::max(expected - width, -kInfinite), beta = std::min(expected + width, kInfinite);
  // When every move needs its score, none has to be picked out from the rest.
  const auto rivals =
      std::span(moves_).subspan(line, best_.size() == moves_.size() ? 1 : std::dynamic_extent);
  for (int fails_high = 0;; width += width / 2) {
    const int depth = depth_ + 1 - std::min(fails_high, 2);
    const MoverValue score = tree_.search_root(rivals, depth, alpha, beta);
    if (tree_.stopped() || (score > alpha && score < beta)) return;
    if (score <= alpha) {
      beta = (alpha + beta) / 2;
      alpha = std::max(score - width, -kInfinite);
      fails_high = 0;
    } else {
      beta = std::min(score + width, kInfinite);
      fails_high += int{!is_mate(score)};
    }
  }
}

bool Deepening::deepen() {
  for (std::size_t line = 0; line < best_.size(); ++line) {
    search_line(line);
    if (!tree_.stopped()) continue;
    // A move that overtook the old best one before the stop is the better choice, and a bound that the old
    // one has met is newer than its score.
    const auto same = [&](const RootMove& root) { return root.move == moves_[0].move; };
    const auto old = std::find_if(best_.begin(), best_.end() - 1, same);
    std::rotate(best_.begin(), old, old + 1);
    best_[0] = moves_[0];
    return false;
  }
  const auto end = moves_.begin() + static_cast<std::ptrdiff_t>(best_.size());
  std::stable_sort(moves_.begin(), end, [](const auto& a, const auto& b) { return a.score > b.score; });
  best_.assign(moves_.begin(), end);
  ++depth_;
  return true;
}

Search::Search(const value::QuantisedNetwork& network) : network_(network) { set_threads(1); }

Search::~Search() = default;

void Search::set_threads(int threads) {
  const auto wanted = static_cast<std::size_t>(threads);
  while (trees_.size() < wanted) trees_.push_back(std::make_unique<SearchTree>(network_, table_, margins_));
  trees_.resize(wanted);
}

void Search::set_margins(std::string_view changes) {
  margins_ = changed_margins({}, changes);
  forget();
}

void Search::forget() {
  table_.clear();
  for (auto& tree : trees_) tree = std::make_unique<SearchTree>(network_, table_, margins_);
}

std::vector<engine::SearchInfo> Search::search(const engine::Request& request, int lines,
                                               engine::SearchControl& control) {
  table_.begin_search();
  LeadSearch lead(trees_, table_, request, lines, control);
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

}  // namespace plypipe::search
