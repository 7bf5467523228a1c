#pragma once

#include "policy/features/state.hpp"
#include "policy/features/v1/attack_maps.hpp"
#include "policy/features/v1/families.hpp"

namespace plypipe::policy::v1 {

// How safe one king is.
struct KingSafety {
  int pressure, flights;  // The squares around it that are attacked, and those that it could go to.
  unsigned checks;        // A bit for each type of piece that has a safe check.
  bool mate_looms;

  KingSafety(const Position& position, const AttackMaps& attacks, Color color);
};

// What all moves of a position start from.
struct FeatureContext {
  FeatureContext(const State& of, const AttackMaps& its_attacks);

  const State& state;
  const Position& position = state.position();
  const AttackMaps& attacks;
  View view{position};
  int phase = phase_of(position);
  std::array<KingSafety, 2> kings;                       // The mover's first.
  std::array<Bitboard, State::kPastMoves> past_reach{};  // Of what stands where each move ended.
  std::vector<std::int16_t> scores;                      // The quiescent ones, close together.
  float best_chances = expected_score(state.turn().best);
};

// Fills one move's bag. The placement is in move_placement.cpp, the tactics in move_tactics.cpp, and the rest
// in move.cpp.
class MoveFeaturiser {
 public:
  MoveFeaturiser(const FeatureContext& context, const MoveProbe& probed, nn::EmbeddingBags& bags);

  void describe();

 private:
  // The moving piece at one end of its move.
  struct End {
    int index;  // 0 before and 1 after.
    const Position& position;
    const AttackMaps& attacks;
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
  void probe_scores();

  void add(nn::EmbeddingBags::Id id) { bags_.add(id); }
  int direction(Square from, Square to) const;  // 0 towards the mover, 1 sideways, 2 away.
  End end(int index, const Position& position, const AttackMaps& attacks, Square square) const;

  const FeatureContext& context_;
  const MoveProbe& probed_;
  nn::EmbeddingBags& bags_;
  View view_ = context_.view;
  Color us_ = view_.us(), them_ = view_.them();
  Move move_ = probed_.move;
  PieceType piece_ = context_.position.type_on(move_.from());
  Position next_ = after(context_.position, move_);
  AttackMaps next_attacks_{next_};
  End from_, to_;
};

constexpr int trend(int before, int after) { return 1 + int{after > before} - int{after < before}; }

}  // namespace plypipe::policy::v1
