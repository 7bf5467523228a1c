#include "uci/search_report.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/text.hpp"

namespace plypipe {
namespace {

constexpr int kLargestScore = 1'000'000;
constexpr std::size_t kMostLines = 1 << 14;  // Against an engine that never stops talking.

std::optional<MoverScore> parse_score(std::string_view unit, std::string_view number) {
  const auto value = parse_number<int>(number);
  if (!value || *value < -kLargestScore || *value > kLargestScore) return std::nullopt;
  return MoverScore{unit == "mate", *value};
}

}  // namespace

int MoverScore::rank() const {
  if (!is_mate) return value;
  return (value > 0 ? 1 : -1) * (3 * kLargestScore - std::abs(value));
}

bool SearchReport::read(std::string_view line) {
  const std::string_view kind = take_word(line);
  if (kind == "info") read_info(line);
  if (kind != "bestmove") return false;
  best_move_ = take_word(line);
  return true;
}

void SearchReport::read_info(std::string_view rest) {
  std::optional<MoverScore> score;
  std::string_view move;
  int depth = 0, line_number = 1;
  for (auto word = take_word(rest); !word.empty() && word != "string"; word = take_word(rest)) {
    if (word == "lowerbound" || word == "upperbound") return;
    if (word == "depth") {
      depth = parse_number<int>(take_word(rest)).value_or(0);
    } else if (word == "multipv") {
      line_number = parse_number<int>(take_word(rest)).value_or(1);
    } else if (word == "cp" || word == "mate") {
      score = parse_score(word, take_word(rest));
    } else if (word == "pv") {
      move = take_word(rest);
    }
  }
  if (!score) return;
  if (line_number <= 1) score_ = score;
  if (!move.empty()) keep({std::string(move), *score, depth});
}

void SearchReport::keep(ScoredMove line) {
  const auto earlier = std::find_if(lines_.begin(), lines_.end(), [&](const ScoredMove& other) {
    return other.depth == line.depth && other.move == line.move;
  });
  if (earlier != lines_.end()) {
    *earlier = std::move(line);
  } else if (lines_.size() < kMostLines) {
    lines_.push_back(std::move(line));
  }
}

std::vector<ScoredMove> SearchReport::best_lines(std::size_t wanted) const {
  std::map<int, std::vector<ScoredMove>> by_depth;
  for (const ScoredMove& line : lines_) by_depth[line.depth].push_back(line);
  std::vector<ScoredMove> best;
  for (auto& [depth, lines] : by_depth)
    if (lines.size() >= std::min(wanted, best.size())) best = std::move(lines);
  std::stable_sort(best.begin(), best.end(),
                   [](const ScoredMove& a, const ScoredMove& b) { return a.score.rank() > b.score.rank(); });
  best.resize(std::min(wanted, best.size()));
  return best;
}

}  // namespace plypipe
