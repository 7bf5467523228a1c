#pragma once

#include "policy/control.hpp"
#include "policy/move_families.hpp"
#include "policy/scene.hpp"

namespace plypipe::policy {

// How safe one king is.
struct KingSafety {
  int pressure, flights;  // The squares around it that are attacked, and those that it could go to.
  unsigned checks;        // A bit for each type of piece that has a safe check.
  bool mate_looms;

  KingSafety(const Position& position, const Control& control, Color color);
};

// What all moves of a position start from.
struct Outset {
  Outset(const Scene& of, const Control& its_control);

  const Scene& scene;
  const Position& position = scene.position();
  const Control& control;
  View view{position};
  int phase = phase_of(position);
  std::array<KingSafety, 2> kings;                       // The mover's first.
  std::array<Bitboard, Scene::kPastMoves> past_reach{};  // Of what stands where each move ended.
  std::vector<std::int16_t> scores;                      // The settled ones, close together.
  float best_chances = expected_score(scene.turn().best);
};

// Fills one move's bag. The placement is in move_placement.cpp, the tactics in move_tactics.cpp, and the rest
// in move_study.cpp.
class MoveStudy {
 public:
  MoveStudy(const Outset& outset, const Glimpse& glimpse, Bags& bags);

  void describe();

 private:
  // The moving piece at one end of its move.
  struct End {
    int index;  // 0 before and 1 after.
    const Position& position;
    const Control& control;
    Square square;
    Bitboard reach;
  };

  void step();
  void footing(const End& end);
  void surroundings();
  void pawn_play();

  void targets();
  void lines(const End& end);
  void loose_pieces();
  void kings();

  void past();
  void glance();

  void add(Bags::Id id) { bags_.add(id); }
  int direction(Square from, Square to) const;  // 0 towards the mover, 1 sideways, 2 away.
  End end(int index, const Position& position, const Control& control, Square square) const;

  const Outset& outset_;
  const Glimpse& glimpse_;
  Bags& bags_;
  View view_ = outset_.view;
  Color us_ = view_.us(), them_ = view_.them();
  Move move_ = glimpse_.move;
  PieceType piece_ = outset_.position.type_on(move_.from());
  Position next_ = after(outset_.position, move_);
  Control next_control_{next_};
  End from_, to_;
};

constexpr int trend(int before, int after) { return 1 + int{after > before} - int{after < before}; }

}  // namespace plypipe::policy
