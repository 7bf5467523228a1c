#include "policy/repertoire.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/notation.hpp"

namespace plypipe::policy {
namespace {

constexpr std::size_t kMostMovesKept = 4000;
constexpr int kMostCount = 1'000'000;
constexpr float kKeptPerGame = 0.98F;

// The pieces and the side to move.
std::string placement_of(const Position& position) {
  const std::string fen = to_fen(position);
  return fen.substr(0, fen.find(' ') + 2);
}

}  // namespace

Repertoire::Repertoire(std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    if (line.empty()) continue;
    const auto fields = split(line, '\t');
    const int count = fields.size() == 3 ? parse_number<int>(fields[2]).value_or(0) : 0;
    if (count < 1 || count > kMostCount) throw Error("the repertoire has a bad line: " + excerpt(line));
    counts_[std::string(fields[0])][std::string(fields[1])] = static_cast<float>(count);
  }
}

std::string Repertoire::text() const {
  std::vector<std::pair<long, std::string>> lines;
  for (const auto& [position, moves] : counts_)
    for (const auto& [move, count] : moves)
      if (const long whole = std::lround(count); whole > 0)
        lines.emplace_back(-whole, fmt::format("{}\t{}\t{}\n", position, move, whole));
  std::ranges::sort(lines);
  lines.resize(std::min(lines.size(), kMostMovesKept));
  std::string all;
  for (const auto& line : lines) all += line.second;
  return all;
}

void Repertoire::add(const Position& position, Move move) {
  auto& counts = counts_[placement_of(position)];
  for (auto& [earlier, count] : counts) count *= kKeptPerGame;
  ++counts[to_uci(move, true)];
}

void Repertoire::blend(const Position& position, std::span<const MoveProbe> moves,
                       std::span<float> logs) const {
  const auto known = empty() ? counts_.end() : counts_.find(placement_of(position));
  if (known == counts_.end()) return;
  float games = 1;
  for (std::size_t i = 0; i < moves.size(); ++i)
    if (const auto played = known->second.find(to_uci(moves[i].move, true)); played != known->second.end()) {
      logs[i] = std::log(std::exp(logs[i]) + played->second);
      games += played->second;
    }
  for (float& log : logs) log -= std::log(games);
}

}  // namespace plypipe::policy
