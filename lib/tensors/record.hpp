#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>

#include "games/game.hpp"

namespace plypipe::tensors {

// An eval in one number: centipawns for White up to kMostCentipawns, or kMate less the moves to mate.
struct WhiteScore {
  static constexpr int kMostCentipawns = 9000, kMate = 10000;
  static constexpr std::int16_t kUnknown = std::numeric_limits<std::int16_t>::min();

  std::int16_t for_white = kUnknown;

  static WhiteScore of(Eval eval, Color mover);
  bool known() const { return for_white != kUnknown; }
  int for_side(Color side) const { return side == White ? for_white : -for_white; }
  WhiteScore scaled(double factor) const;  // Leaves a mate, and an unknown score, as they are.
  bool operator==(const WhiteScore&) const = default;
};

// A position of a game, laid out as in the tensor stream: see plypipe-tensors(5).
struct TensorRecord {
  enum Flag : std::uint8_t { BlackToMove = 1, Chess960 = 2, EndsInMate = 4, IsPosition = 128 };
  static constexpr int kResultShift = 3;  // Two bits of the flags hold the Result.

  Bitboard black = 0;
  std::array<Bitboard, 3> type_bits{};  // On each square, 0 or 1 + PieceType, lowest bit first.
  std::uint64_t game = 0;               // hash_of_play
  std::uint32_t ply = 0;                // The position is the one after this ply, counted from 0.
  std::uint32_t plies = 1;              // Of the whole game.
  float label = 0;                      // For White.
  WhiteScore score;
  Move next{};  // No move in a game's last position.
  std::uint16_t halfmove_clock = 0;
  std::uint16_t move_number = 1;
  std::array<std::uint8_t, 2> castling_files{};  // [colour]: a bit for each rook that may castle.
  Square en_passant = NoSquare;
  std::uint8_t flags = IsPosition;

  Color mover() const { return (flags & BlackToMove) != 0 ? Black : White; }
  Result result() const { return static_cast<Result>(flags >> kResultShift & 3); }
  bool ends_in_mate() const { return (flags & EndsInMate) != 0; }

  Bitboard occupied() const { return type_bits[0] | type_bits[1] | type_bits[2]; }
  Bitboard pieces(Color color) const { return color == Black ? black : occupied() & ~black; }
  Bitboard pieces(PieceType type) const {
    const auto matching = [&](int i) { return ((type + 1) >> i & 1) != 0 ? type_bits[i] : ~type_bits[i]; };
    return matching(0) & matching(1) & matching(2);
  }
  PieceType type_on(Square square) const {  // The square must be occupied.
    return static_cast<PieceType>(int{has(type_bits[0], square)} + 2 * int{has(type_bits[1], square)} +
                                  4 * int{has(type_bits[2], square)} - 1);
  }
  Color color_on(Square square) const { return static_cast<Color>(has(black, square)); }
  Square king(Color color) const { return first_square(pieces(King) & pieces(color)); }

  // Sets the board, the rights, the counters and the side to move, and leaves the rest.
  void set_position(const Position& position);
  Position position() const;  // Throws Error if it is impossible.

  // Whether the accessors above are safe to use. A quick check that knows nothing of attacks.
  bool is_well_formed() const;

  bool operator==(const TensorRecord&) const = default;
};

static_assert(sizeof(TensorRecord) == 64);

// The fields that all of a game's records share.
TensorRecord game_record(const Game& game);

// What a position is worth to White. The numbers are stored in the tensor stream.
enum class Label : std::uint8_t {
  Progress,  // The result times the share of the game that has been played.
  Result,    // 1, 0 or -1.
  Eval,      // A WhiteScore.
  Mate,      // Plies until checkmate, negative if Black gives it.
};

inline constexpr std::array<std::pair<std::string_view, Label>, 4> kLabelNames{
    {{"progress", Label::Progress}, {"result", Label::Result}, {"eval", Label::Eval}, {"mate", Label::Mate}}};

constexpr std::string_view label_name(Label label) { return kLabelNames[static_cast<int>(label)].first; }
std::optional<Label> label_named(std::string_view name);

// Any record yields any label, unless its game lacks what the label needs.
std::optional<float> label_of(const TensorRecord& record, Label label);
// What such a position is, for messages: "without an eval".
std::string_view lack_of(Label label);

// Who gives mate at the end of a record's game, which must end so.
Color mating_side(const TensorRecord& record);

}  // namespace plypipe::tensors
