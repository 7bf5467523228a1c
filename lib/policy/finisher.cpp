#include "policy/finisher.hpp"

#include "chess/outcome.hpp"
#include "value/endgame.hpp"

namespace plypipe::policy {
namespace {

constexpr Score kWon = 450;
constexpr int kIdlePlies = 12;
constexpr std::uint64_t kNodes = 30'000;
constexpr int kHashMegabytes = 1;

bool is_won(const Scene& scene) {
  const Score best = scene.turn().best;
  return search::is_win(best) || search::with_endgame_rules(scene.position(), best) >= kWon;
}

}  // namespace

bool Finisher::is_needed(const Scene& scene) {
  return is_won(scene) && (scene.position().halfmove_clock() >= kIdlePlies || scene.times_seen() > 0);
}

bool Finisher::throws_win_away(const Scene& scene, Move move) {
  if (!is_won(scene)) return false;
  const Position next = after(scene.position(), move);
  if (is_stalemate(next) || scene.times_seen(next) > 1) return true;
  // Or by leaving to be taken the last piece that could mate.
  const Move reply = scene.turn().find(move)->reply;
  return cannot_mate(reply ? after(next, reply) : next, scene.position().mover());
}

Move Finisher::choose(const MoveRequest& request, ThinkingLink& link) {
  if (!search_) search_.emplace(network_).set_hash(kHashMegabytes);
  search_->forget();  // So that the move does not depend on earlier requests.
  MoveRequest brief = request;
  brief.limits.nodes = kNodes;
  brief.limits.depth.reset();
  return search_->search(brief, 1, link).front().line.front();
}

}  // namespace plypipe::policy
