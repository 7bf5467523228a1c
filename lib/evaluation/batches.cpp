#include "evaluation/batches.hpp"

#include <algorithm>
#include <utility>

#include "match/player.hpp"

namespace plypipe::evaluation {

void Questions::offer_lines(std::size_t lines) {
  const engine::Option* option = engine_->options().find("MultiPV");
  if (option == nullptr || lines <= 1 || engine_->batch_size() > 1) return;  // A model ranks all anyway.
  const auto wanted = static_cast<std::int64_t>(std::min(lines, MoveList::kCapacity));
  engine_->set_option("MultiPV", std::to_string(std::min(wanted, option->most.value_or(wanted))));
}

void Questions::ask(const History& so_far, const MoveList& moves, const engine::Limits& limits,
                    const Game* record, Handler handler, bool restricted) {
  if (requests_.size() == handlers_.size()) requests_.emplace_back();
  engine::Request& request = requests_[handlers_.size()];
  request.game = so_far;
  request.candidates.assign(moves.begin(), moves.end());
  request.restricted = restricted;
  request.limits = limits;
  request.asked = std::chrono::steady_clock::now();
  request.record = record;
  handlers_.push_back(std::move(handler));
  if (handlers_.size() >= engine_->batch_size()) settle();
}

void Questions::settle() {
  if (handlers_.empty()) return;
  const std::vector<Handler> handlers = std::exchange(handlers_, {});  // None waits after a failure.
  std::vector<engine::Answer> answers = engine_->analyse_all(std::span(requests_).first(handlers.size()));
  for (std::size_t i = 0; i < handlers.size(); ++i) handlers[i](requests_[i], answers[i]);
}

// The last batch of a group is not full, so a group holds several.
GroupReader::GroupReader(GameReader& source, std::size_t batch_size, Size size)
    : source_(source), wanted_(batch_size > 1 ? 4 * batch_size : 0), size_(std::move(size)) {}

bool GroupReader::next(GameGroup& group) {
  if (failure_) std::rethrow_exception(failure_);
  group.games.clear();
  group.first_number = read_ + 1;
  try {
    std::size_t questions = 0;
    while (auto game = source_.next()) {
      questions += std::max<std::size_t>(size_(*game), 1);
      group.games.push_back(std::move(*game));
      if (questions >= wanted_ || !source_.has_ready()) break;
    }
  } catch (...) {
    if (group.games.empty()) throw;
    failure_ = std::current_exception();
  }
  read_ += group.games.size();
  group.share_read = source_.share_read();
  return !group.games.empty();
}

void keep_best_with_shares(std::vector<engine::RankedMove>& ranked, std::size_t most, double temperature) {
  if (ranked.size() == 1 && !ranked[0].share) ranked[0].share = 1;
  std::erase_if(ranked, [](const engine::RankedMove& line) { return !line.share && !line.score; });
  ranked.resize(std::min(ranked.size(), most));
  if (ranked.empty() || ranked[0].share) return;
  // The move that an engine plays comes first, even if another has scored higher.
  const engine::MoverScore best =
      *std::ranges::max(ranked, {}, [](const engine::RankedMove& line) { return line.score->rank(); }).score;
  double total = 0;
  for (engine::RankedMove& line : ranked)
    total += line.share.emplace(match::odds_of(*line.score, best, temperature));
  for (engine::RankedMove& line : ranked) *line.share /= total;
}

}  // namespace plypipe::evaluation
