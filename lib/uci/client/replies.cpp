#include "uci/client/replies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "io/display.hpp"

namespace plypipe::uci {
namespace {

constexpr std::size_t kMostBytes = std::size_t{4} << 20;  // Against an engine that never stops talking.

std::optional<engine::MoverScore> parse_score(std::string_view unit, std::string_view number) {
  const auto value = parse_number<int>(number);
  if (!value || *value < -engine::MoverScore::kLargest || *value > engine::MoverScore::kLargest)
    return std::nullopt;
  return engine::MoverScore{unit == "mate", *value};
}

struct Info {
  std::optional<engine::MoverScore> score;
  engine::SearchInfo::Bound bound = engine::SearchInfo::Bound::Exact;
  std::string_view move, line;  // The line begins with the move, and may run on into other fields.
  int depth = 0;
  std::optional<int> line_number;

  bool is_exact() const { return bound == engine::SearchInfo::Bound::Exact; }

  // Tells the control, which knows what a bound does to an earlier score. The move's squares name it well
  // enough.
  void report_to(engine::SearchControl& control) const {
    engine::SearchInfo info{.score = score, .bound = bound};
    if (move.size() >= 4)
      info.line = {Move(parse_square(move.substr(0, 2)), parse_square(move.substr(2, 2)))};
    control.report(info);
  }
};

Info parse_info(std::string_view rest) {
  Info info;
  for (auto word = take_word(rest); !word.empty() && word != "string"; word = take_word(rest)) {
    if (word == "lowerbound" || word == "upperbound") {
      info.bound = word == "lowerbound" ? engine::SearchInfo::Bound::Lower : engine::SearchInfo::Bound::Upper;
    } else if (word == "depth") {
      info.depth = parse_number<int>(take_word(rest)).value_or(0);
    } else if (word == "multipv") {
      info.line_number = parse_number<int>(take_word(rest)).value_or(1);
    } else if (word == "cp" || word == "mate") {
      info.score = parse_score(word, take_word(rest));
    } else if (word == "pv") {
      info.line = rest;
      info.move = take_word(rest);
    }
  }
  return info;
}

// Removes the last line, and the line break before it.
std::string_view take_last_line(std::string_view& text) {
  const std::size_t start = text.rfind('\n');
  const std::string_view line = text.substr(start + 1);
  text = text.substr(0, start);
  return line;
}

}  // namespace

bool SearchReport::read(std::string_view line) {
  const std::string_view kind = take_word(line);
  if (kind == "bestmove") {
    best_move_ = take_word(line);
    return true;
  }
  if (kind != "info") return false;
  line = line.substr(0, line.find(" string "));
  if (const std::size_t at = line.find(" nodes "); at != std::string_view::npos) {
    std::string_view rest = line.substr(at + 7);
    nodes_ = parse_number<std::uint64_t>(take_word(rest)).value_or(nodes_);
  }
  if (line.find("score") == std::string_view::npos) return false;
  if (scored_lines_.size() > kMostBytes) scored_lines_.erase(0, scored_lines_.find('\n', kMostBytes / 2));
  if (scored_lines_.empty()) scored_lines_.reserve(2048);
  scored_lines_.append(1, '\n').append(line);
  return false;
}

std::optional<engine::MoverScore> SearchReport::score() const {
  std::vector<Info> last;  // Back to the last exact score.
  for (std::string_view rest = scored_lines_; !rest.empty() && (last.empty() || !last.back().is_exact());)
    if (const Info info = parse_info(take_last_line(rest)); info.score && info.line_number.value_or(1) <= 1)
      last.push_back(info);
  engine::SearchControl control;
  for (; !last.empty(); last.pop_back()) last.back().report_to(control);
  return control.score;
}

std::vector<Move> SearchReport::line_from(Position position) const {
  std::vector<Move> moves;
  for (std::string_view rest = scored_lines_; !rest.empty() && moves.empty();) {
    Info info = parse_info(take_last_line(rest));
    if (info.move != best_move_ || !info.is_exact()) continue;  // A bound's line is cut short.
    while (const Move move = find_uci_move(position, take_word(info.line)))
      position.play(moves.emplace_back(move));
  }
  return moves;
}

std::vector<ScoredMove> SearchReport::best_lines(std::size_t wanted) const {
  std::map<int, std::map<int, ScoredMove>> by_depth_and_number;
  int deepest = 0;
  for (const std::string_view line : split(scored_lines_, '\n')) {
    const Info info = parse_info(line);
    deepest = std::max(deepest, info.depth);
    if (!info.score || info.move.empty()) continue;
    if (!info.is_exact()) {
      for (auto& [depth, lines] : by_depth_and_number)
        for (auto& [number, earlier] : lines) {
          if (earlier.move != info.move) continue;
          engine::SearchControl control{.score = earlier.score};
          info.report_to(control);
          earlier.score = *control.score;
        }
      continue;
    }
    // lc0 reports many times at one depth, and its moves change places.
    std::map<int, ScoredMove>& lines = by_depth_and_number[info.depth];
    const int number = info.line_number.value_or(lines.empty() ? 1 : lines.rbegin()->first + 1);
    if (info.depth < deepest && lines.contains(number)) continue;  // An unfinished iteration reprints it.
    std::erase_if(lines, [&](const auto& old) { return old.second.move == info.move; });
    lines[number] = {std::string(info.move), *info.score, info.depth};
  }
  std::vector<ScoredMove> best;
  for (const auto& [depth, lines] : by_depth_and_number) {
    if (lines.size() < std::min(wanted, best.size())) continue;
    best.clear();
    for (const auto& [number, line] : lines) best.push_back(line);
  }
  std::stable_sort(best.begin(), best.end(),
                   [](const ScoredMove& a, const ScoredMove& b) { return a.score.rank() > b.score.rank(); });
  best.resize(std::min(wanted, best.size()));
  return best;
}

std::optional<engine::Option> parse_listed_option(std::string_view line) {
  if (take_word(line) != "option" || take_word(line) != "name") return std::nullopt;
  engine::Option option;
  std::string least, most;
  // Names and values may hold spaces, and a name may hold any keyword but "type".
  std::string* field = &option.name;
  for (const std::string_view word : split_words(line)) {
    if (field == &option.name && word == "type") {
      field = &option.type;
    } else if (field == &option.type && word == "default") {
      field = &option.default_value;
    } else if (option.type == "spin" && (word == "min" || word == "max")) {
      field = word == "min" ? &least : &most;
    } else if (option.type == "combo" && word == "var") {
      field = &option.choices.emplace_back();
    } else {
      field->append(field->empty() ? "" : " ").append(word);
    }
  }
  if (option.name.empty() || option.type.empty()) return std::nullopt;
  option.least = parse_number<std::int64_t>(least);
  option.most = parse_number<std::int64_t>(most);
  return option;
}

void Remarks::read(std::string_view line) {
  constexpr std::size_t kMostLines = 6, kWidest = 200;
  std::string_view rest = line;
  const std::string_view kind = take_word(rest);
  if (kind == "bestmove" || kind == "uciok") return last_.clear();
  if (kind.empty() || kind == "id" || kind == "option" || kind == "readyok") return;
  if (kind == "info" && take_word(rest) != "string") return;
  if (last_.size() == kMostLines) last_.erase(last_.begin());
  last_.push_back(printable(trim(kind == "info" ? rest : line), kWidest));
}

std::string Remarks::text() const { return last_.empty() ? "" : ", after saying: " + join(last_, " | "); }

}  // namespace plypipe::uci
