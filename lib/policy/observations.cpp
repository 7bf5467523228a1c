#include "policy/observations.hpp"

#include "policy/family.hpp"

namespace plypipe::policy {

void Observations::add(const Scene& scene) {
  const Position& position = scene.position();
  const Control control(position);
  describe_board(scene, control, boards);
  describe_moves(scene, control, moves);
  const View view(position);
  for (const Glimpse& glimpse : scene.turn().moves) {
    const Square from = glimpse.move.from(), to = glimpse.move.to();
    squares.push_back({static_cast<std::uint16_t>(64 * position.type_on(from) + view(to)),
                       static_cast<std::uint16_t>(64 * NoPiece + view(from))});
  }
  first_moves.push_back(moves.size());
}

void Observations::clear() {
  boards.clear();
  conditions.clear();
  moves.clear();
  squares.clear();
  first_moves.resize(1);
}

}  // namespace plypipe::policy
