#include "chess/attacks.hpp"

namespace plypipe::inline chess {
namespace {

struct Step {
  int files, ranks;
};

constexpr std::array<Step, 8> kKingSteps{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}};
constexpr std::array<Step, 8> kKnightSteps{
    {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};

// The squares reached by repeating a step, up to and with the first occupied one.
constexpr Bitboard ray(Square from, Step step, Bitboard occupied) {
  Bitboard reached = 0;
  for (int file = file_of(from) + step.files, rank = rank_of(from) + step.ranks;
       file >= 0 && file < 8 && rank >= 0 && rank < 8 && (reached & occupied) == 0;
       file += step.files, rank += step.ranks)
    reached |= bit(square_at(file, rank));
  return reached;
}

constexpr Bitboard leap(Square from, Step step) { return ray(from, step, ~Bitboard{0}); }

constexpr Bitboard both_ways(Square from, Step step, Bitboard occupied = 0) {
  return ray(from, step, occupied) | ray(from, {-step.files, -step.ranks}, occupied);
}

constexpr Bitboard pawn_origins(Color color, Square to) {
  if (has(kBackRanks, to)) return 0;
  const int back = color == White ? -1 : 1;
  const Bitboard double_push = rank_of(to) == (color == White ? 3 : 4) ? leap(to, {0, 2 * back}) : 0;
  return leap(to, {-1, back}) | leap(to, {0, back}) | leap(to, {1, back}) | double_push;
}

constexpr void fill_square(AttackTables& tables, Square square) {
  tables.diagonal[square] = both_ways(square, {1, 1});
  tables.antidiagonal[square] = both_ways(square, {1, -1});

  std::array<Bitboard, 6> reach{};
  for (const Step step : kKnightSteps) reach[Knight] |= leap(square, step);
  for (const Step step : kKingSteps) reach[King] |= leap(square, step);
  reach[Bishop] = tables.diagonal[square] | tables.antidiagonal[square];
  reach[Rook] = both_ways(square, {1, 0}) | both_ways(square, {0, 1});
  reach[Queen] = reach[Bishop] | reach[Rook];

  for (const Color color : {White, Black}) {
    const int forward = color == White ? 1 : -1;
    tables.on_empty_board[color][Pawn][square] = leap(square, {-1, forward}) | leap(square, {1, forward});
    tables.origins[color][Pawn][square] = pawn_origins(color, square);
    for (int type = Knight; type <= King; ++type)
      tables.on_empty_board[color][type][square] = tables.origins[color][type][square] = reach[type];
  }

  for (const Step step : kKingSteps)
    for (const Square to : Squares(ray(square, step, 0)))
      tables.between[square][to] = ray(square, step, bit(to)) ^ bit(to);
}

constexpr AttackTables make_tables() {
  AttackTables tables{};
  for (const Square square : Squares(~Bitboard{0})) fill_square(tables, square);
  for (Bitboard inner = 0; inner < 64; ++inner) {
    const Bitboard on_rank = inner << 1;
    Bitboard on_file = 0;
    for (const Square square : Squares(on_rank)) on_file |= bit(square_at(0, file_of(square)));
    for (int i = 0; i < 8; ++i) {
      tables.across_files[i][AttackTables::index_across(on_rank)] =
          both_ways(square_at(i, 0), {1, 0}, on_rank) * file_squares(0);
      tables.along_file_a[i][AttackTables::index_along(on_file)] =
          both_ways(square_at(0, i), {0, 1}, on_file);
    }
  }
  return tables;
}

}  // namespace

constinit const AttackTables kAttacks = make_tables();

}  // namespace plypipe::inline chess
