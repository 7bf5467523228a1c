#include "uci/client/replies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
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
  std::optional<engine::MoverScore> exact_score;
  std::string_view move;
  int depth = 0;
  std::optional<int> line_number;
};

Info parse_info(std::string_view rest) {
  Info info;
  for (auto word = take_word(rest); !word.empty() && word != "string"; word = take_word(rest)) {
    if (word == "lowerbound" || word == "upperbound") return {.depth = info.depth};
    if (word == "depth") {
      info.depth = parse_number<int>(take_word(rest)).value_or(0);
    } else if (word == "multipv") {
      info.line_number = parse_number<int>(take_word(rest)).value_or(1);
    } else if (word == "cp" || word == "mate") {
      info.exact_score = parse_score(word, take_word(rest));
    } else if (word == "pv") {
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
  if (kind != "info" || line.find("score") == std::string_view::npos) return false;
  if (scored_lines_.size() > kMostBytes) scored_lines_.erase(0, scored_lines_.find('\n', kMostBytes / 2));
  if (scored_lines_.empty()) scored_lines_.reserve(2048);
  scored_lines_.append(1, '\n').append(line);
  return false;
}

std::optional<engine::MoverScore> SearchReport::score() const {
  for (std::string_view rest = scored_lines_; !rest.empty();) {
    const Info info = parse_info(take_last_line(rest));
    if (info.exact_score && info.line_number.value_or(1) <= 1) return info.exact_score;
  }
  return std::nullopt;
}

std::vector<ScoredMove> SearchReport::best_lines(std::size_t wanted) const {
  std::map<int, std::map<int, ScoredMove>> by_depth_and_number;
  int deepest = 0;
  for (const std::string_view line : split(scored_lines_, '\n')) {
    const Info info = parse_info(line);
    deepest = std::max(deepest, info.depth);
    if (!info.exact_score || info.move.empty()) continue;
    // lc0 reports many times at one depth, and its moves change places.
    std::map<int, ScoredMove>& lines = by_depth_and_number[info.depth];
    const int number = info.line_number.value_or(lines.empty() ? 1 : lines.rbegin()->first + 1);
    if (info.depth < deepest && lines.contains(number)) continue;  // An unfinished iteration reprints it.
    std::erase_if(lines, [&](const auto& old) { return old.second.move == info.move; });
    lines[number] = {std::string(info.move), *info.exact_score, info.depth};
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
