#include "match/player.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace plypipe::match {
namespace {

// The lines come best first.
const engine::RankedMove& draw_line(const std::vector<engine::RankedMove>& lines, double temperature,
                                    double uniform) {
  const auto weight = [&](const engine::RankedMove& line) {
    return odds_of(*line.score, *lines[0].score, temperature);
  };
  double total = 0;
  for (const engine::RankedMove& line : lines) total += weight(line);
  double left = uniform * total;
  for (const engine::RankedMove& line : lines) {
    left -= weight(line);
    if (left < 0) return line;
  }
  return lines[0];
}

}  // namespace

double odds_of(engine::MoverScore score, engine::MoverScore best, double temperature) {
  // A slower mate is no milder mistake: drawn at every move, it need never arrive.
  if (best.is_mate && best.value > 0) return score == best ? 1 : 0;
  return std::exp((score.rank() - best.rank()) / temperature);
}

Player::Player(const PlayerSettings& settings, std::unique_ptr<engine::Engine> engine)
    : settings_(settings), engine_(std::move(engine)) {
  if (settings.lines > 1) engine_->set_option("MultiPV", std::to_string(settings.lines));
  if (const engine::Option* elo = engine_->options().find("UCI_Elo");
      elo != nullptr && elo->value && engine_->is_weakened())
    elo_ = parse_number<int>(*elo->value);
}

std::optional<int> Player::new_game(std::optional<int> wanted_elo) {
  if (wanted_elo && !built_in_) {
    engine_->set_option("UCI_Elo", std::to_string(*wanted_elo));
    elo_ = wanted_elo;
  }
  engine_->new_game();
  return elo_;
}

engine::Answer Player::play(const engine::Request& request) {
  engine::SearchControl control;
  engine::Answer answer = engine_->think(request, control);
  if (!answer.move || settings_.lines == 1) return answer;

  const double uniform = request.random->uniform();
  answer.ranked.resize(std::min<std::size_t>(answer.ranked.size(), settings_.lines));
  std::erase_if(answer.ranked, [](const engine::RankedMove& line) { return !line.score; });
  if (answer.ranked.empty()) return answer;
  const engine::RankedMove& drawn = draw_line(answer.ranked, settings_.temperature, uniform);
  answer.move = drawn.move;
  answer.score = drawn.score;
  return answer;
}

}  // namespace plypipe::match
