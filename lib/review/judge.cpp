#include "review/judge.hpp"

#include <algorithm>
#include <cmath>

#include "match/referee.hpp"

namespace plypipe::review {
namespace {

constexpr double kModest = 4, kDeep = 8, kDeeper = 32;
constexpr double kPlainlySound = 4, kPlainBlunder = 20;

// About how far a loss may still be off after a search. Stockfish's is 1.75 points at 32,000 nodes.
double doubt_after(const engine::Limits& limits) {
  constexpr double kDoubt = 1.75, kNodes = 32'000;
  return kDoubt * std::sqrt(kNodes / std::max(static_cast<double>(limits.nodes.value_or(0)), kNodes));
}

// The score of a move, from that of the position after it.
engine::MoverScore seen_before(engine::MoverScore reply) {
  return {reply.is_mate, reply.is_mate && reply.value <= 0 ? 1 - reply.value : -reply.value};
}

}  // namespace

std::string_view obstacle_to(const engine::Engine& engine, const Position& start) {
  if (!match::is_fit_for_engines(start)) return "too many pieces for an engine";
  return start.chess960() && !engine.plays_chess960() ? "the engine does not play Chess960" : "";
}

MoveQuality quality_beside(const ScoredLine& best, const ScoredLine& played, Color mover) {
  return quality_between(best.score.for_white(mover), played.score.for_white_after_move(mover), mover);
}

// A limit grows only up to a few seconds, so that one which is deep already cannot run into the timeout.
engine::Limits Judge::limits_at(double effort) const {
  constexpr double kMostNodes = 2e6, kMostMillis = 3000, kMostDepth = 22;
  const auto held = [](auto limit, double wanted, double most) {
    return static_cast<decltype(limit)>(std::clamp(wanted, 1.0, std::max(static_cast<double>(limit), most)));
  };
  engine::Limits limits = limits_;
  if (auto& nodes = limits.nodes) nodes = held(*nodes, static_cast<double>(*nodes) * effort, kMostNodes);
  if (auto& time = limits.move_time)
    time = engine::Millis(held(time->count(), static_cast<double>(time->count()) * effort, kMostMillis));
  if (auto& depth = limits.depth) depth = held(*depth, *depth + 1.5 * std::log2(effort), kMostDepth);
  return limits;
}

std::optional<ScoredLine> Judge::search(const engine::Request& request) {
  engine::Answer answer = engine_.analyse(request);
  if (!answer.move || !answer.score) return std::nullopt;
  if (answer.line.empty()) answer.line = {answer.move};
  return ScoredLine{*answer.score, std::move(answer.line)};
}

std::optional<ScoredLine> Judge::best_line(const History& so_far, double effort) {
  return search(engine::request_for(so_far, limits_at(effort)));
}

std::optional<ScoredLine> Judge::line_of(const History& so_far, Move move, double effort) {
  History next = so_far;
  next.play(move);
  if (!has_legal_move(next.now))
    return ScoredLine{next.now.in_check() ? engine::MoverScore{true, 1} : engine::MoverScore{}, {move}};
  if (restricts_) {
    auto line =
        search({.game = so_far, .candidates = {move}, .limits = limits_at(effort), .restricted = true});
    if (line && line->moves[0] == move) return line;
    restricts_ = !line;  // Many small engines ignore `searchmoves`.
  }
  auto reply = best_line(next, effort);
  if (!reply) return std::nullopt;
  reply->moves.insert(reply->moves.begin(), move);
  return ScoredLine{seen_before(reply->score), std::move(reply->moves)};
}

std::optional<ScoredLine> Judge::best_without(const History& so_far, std::span<const Move> moves,
                                              double effort) {
  engine::Request request = engine::request_for(so_far, limits_at(effort));
  const auto is_left_out = [moves](Move move) { return std::ranges::count(moves, move) > 0; };
  request.restricted = std::erase_if(request.candidates, is_left_out) > 0;
  if (restricts_) {
    auto line = search(request);
    if (line && !is_left_out(line->moves[0])) return line;
    restricts_ = !line;
  }
  std::optional<ScoredLine> best;
  for (const Move move : request.candidates) {
    auto line = line_of(so_far, move, effort / kModest);
    if (!line) return std::nullopt;
    if (!best || line->score.rank() > best->score.rank()) best = std::move(line);
  }
  return best;
}

std::optional<Verdict> Judge::compare(const History& so_far, Move played, double effort) {
  const auto best = best_line(so_far, effort);
  if (!best) return std::nullopt;
  const auto own = best->moves[0] == played ? best : line_of(so_far, played, effort);
  if (!own) return std::nullopt;
  if (own->score.rank() >= best->score.rank()) return Verdict{*own, *own, {}};
  return Verdict{*best, *own, quality_beside(*best, *own, so_far.now.mover())};
}

std::optional<Verdict> Judge::confirm(const History& so_far, Move played) {
  auto verdict = compare(so_far, played, kDeep);
  if (!verdict || verdict->quality.loss >= kPlainBlunder) return verdict;
  if (verdict->quality.loss < kPlainlySound && verdict->quality.judgment == Judgment::None) return verdict;
  if (limits_at(kDeeper) != limits_at(kDeep)) verdict = compare(so_far, played, kDeeper);
  // Where the game is decided either way, a long mate is one that a deeper search finds after both moves.
  if (verdict && verdict->quality.loss < kInaccuracy + doubt_after(limits_at(kDeeper)) &&
      !is_short_mate(verdict->best.score) && !is_short_mate(verdict->played.score))
    verdict->quality.judgment = Judgment::None;
  return verdict;
}

std::optional<Verdict> Judge::weigh(const History& so_far, Move played) {
  const auto verdict = compare(so_far, played, kModest);
  return verdict && verdict->quality.judgment != Judgment::None ? confirm(so_far, played) : verdict;
}

}  // namespace plypipe::review
