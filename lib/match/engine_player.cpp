#include <cmath>

#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "match/player.hpp"

namespace plypipe {
namespace {

// Whether an answer is meant as a move at all. An illegal move loses; nonsense gets another try.
bool is_spelled_as_move(std::string_view text) {
  if (text == "0000" || text == "(none)") return true;
  return (text.size() == 4 || text.size() == 5) && parse_square(text.substr(0, 2)) != NoSquare &&
         parse_square(text.substr(2, 2)) != NoSquare;
}

// The lines come best first.
const ScoredMove& draw_line(const std::vector<ScoredMove>& lines, double temperature, double uniform) {
  const auto weight = [&](const ScoredMove& line) {
    // A slower mate is no milder mistake: drawn at every move, it need never arrive.
    if (lines[0].score.is_mate && lines[0].score.value > 0) return line.score == lines[0].score ? 1.0 : 0.0;
    return std::exp((line.score.rank() - lines[0].score.rank()) / temperature);
  };
  double total = 0;
  for (const ScoredMove& line : lines) total += weight(line);
  double left = uniform * total;
  for (const ScoredMove& line : lines) {
    left -= weight(line);
    if (left < 0) return line;
  }
  return lines[0];
}

class EnginePlayer : public Player {
 public:
  explicit EnginePlayer(const PlayerSettings& settings) : settings_(settings), engine_(settings.engine) {
    if (settings.lines > 1) engine_.set("MultiPV", std::to_string(settings.lines));
    for (const auto& [option, value] : settings.engine.options)
      if (equal_ignoring_case(option, "UCI_Elo") && engine_.is_weakened()) elo_ = parse_number<int>(value);
  }

  std::string name() const override { return engine_.name(); }
  bool scores_its_moves() const override { return !engine_.is_weakened(); }

  std::optional<int> new_game(std::optional<int> wanted_elo) override {
    if (wanted_elo) {
      engine_.set("UCI_Elo", std::to_string(*wanted_elo));
      elo_ = wanted_elo;
    }
    engine_.new_game();
    return elo_;
  }

  Turn play(const GameSoFar& game, const std::optional<ClockReading>& clocks, Random& random) override {
    const SearchReport report = engine_.search(game, settings_.limits, clocks);
    const std::string& answer = report.best_move();
    if (!is_spelled_as_move(answer)) engine_.give_up("gave " + excerpt(answer) + " as its move");
    Turn turn{.move = find_uci_move(game.now, answer), .score = report.score(), .elapsed = report.elapsed};
    if (!turn.move) {
      turn.illegal = answer;
    } else if (settings_.lines > 1) {
      sample(game.now, report, random.uniform(), turn);
    }
    return turn;
  }

 private:
  void sample(const Position& position, const SearchReport& report, double uniform, Turn& turn) const {
    std::vector<ScoredMove> lines = report.best_lines(settings_.lines);
    std::erase_if(lines, [&](const ScoredMove& line) { return !find_uci_move(position, line.move); });
    if (lines.empty()) return;
    const ScoredMove& drawn = draw_line(lines, settings_.temperature, uniform);
    turn.move = find_uci_move(position, drawn.move);
    turn.score = drawn.score;
  }

  PlayerSettings settings_;
  EngineClient engine_;
  std::optional<int> elo_;
};

}  // namespace

std::unique_ptr<Player> engine_player(const PlayerSettings& settings) {
  return std::make_unique<EnginePlayer>(settings);
}

}  // namespace plypipe
