#include "formats/viriformat.hpp"

#include <algorithm>
#include <bit>

#include "base/bytes.hpp"
#include "chess/notation.hpp"

namespace plypipe::inline formats {
namespace {

constexpr std::array kResultsByHalfPoints{Result::BlackWins, Result::Draw, Result::WhiteWins};

int packed_piece(const PackedBoard& board, int index) {
  return board.pieces[index / 2] >> index % 2 * 4 & 15;
}

// Of the game that the bytes begin with, or 0 if they do not hold its end.
std::size_t packed_game_size(std::string_view bytes) {
  for (std::size_t end = sizeof(PackedBoard) + sizeof(ScoredMove); end <= bytes.size();
       end += sizeof(ScoredMove))
    if (load<std::uint32_t>(bytes.data() + end - sizeof(ScoredMove)) == 0) return end;
  return 0;
}

void read_packed_game(std::string_view bytes, GameSink& sink) {
  GameBuilder& builder = sink.builder();
  const auto board = load<PackedBoard>(bytes.data());
  const std::size_t plies = (bytes.size() - sizeof board) / sizeof(ScoredMove) - 1;
  const auto entry = [&](std::size_t ply) {
    return load<ScoredMove>(bytes.data() + sizeof board + ply * sizeof(ScoredMove));
  };
  if (!board.is_well_formed()) return builder.fail(Fault::Malformed, "this is no board of viriformat");
  Position start;
  try {
    start = board.position();
  } catch (const Error& error) {
    return builder.fail(Fault::BadPosition, error.what());
  }
  builder.set_tag("FEN", to_fen(start));
  if (plies > 0) builder.set_tag(kStartEvalTag, std::to_string(entry(0).score));
  Game& game = builder.game();
  game.result = kResultsByHalfPoints[board.half_points_of_white];
  if (!sink.admit()) return;

  for (std::size_t ply = 0; ply < plies && !builder.flaw(); ++ply)
    builder.add_move(to_uci(entry(ply).move, start.chess960()));
  if (plies < 2 || !builder.detail().annotations) return;
  game.evals.resize(plies);
  for (std::size_t ply = 1; ply < plies; ++ply) game.evals[ply - 1] = Eval{.for_white = entry(ply).score};
}

class Viriformat : public Format {
 public:
  std::size_t last_boundary(std::string_view text) const override {
    std::size_t boundary = 0;
    while (const std::size_t size = packed_game_size(text.substr(boundary))) boundary += size;
    return boundary;
  }

  CutEvidence parse(std::string_view text, TextEnd /*end*/, GameSink& sink) const override {
    CutEvidence evidence;
    while (!text.empty()) {
      sink.builder().reset();
      const std::size_t size = packed_game_size(text);
      const std::string_view game = size == 0 ? text : text.substr(0, size);
      if (size == 0) {
        sink.builder().fail(Fault::CutOff, "the game is cut off");
        evidence.last = CutEvidence::Last::Unfinished;
      } else {
        read_packed_game(game, sink);
      }
      sink.end_record(game);
      text.remove_prefix(game.size());
    }
    return evidence;
  }

  bool is_text() const override { return false; }
};

}  // namespace

PackedBoard PackedBoard::of(const Position& position, Result result) {
  PackedBoard board{.occupied = position.occupied(),
                    .en_passant_and_mover = static_cast<std::uint8_t>(
                        position.en_passant() | (position.mover() == Black ? kBlackToMove : 0)),
                    .halfmove_clock = static_cast<std::uint8_t>(std::min(position.halfmove_clock(), 255)),
                    .move_number = static_cast<std::uint16_t>(position.move_number()),
                    .half_points_of_white = static_cast<std::uint8_t>(
                        std::ranges::find(kResultsByHalfPoints, result) - kResultsByHalfPoints.begin())};
  for (int index = 0; const Square square : Squares(board.occupied)) {
    const int piece =
        (has(position.castling_rooks(), square) ? kCastlingRook : int{position.type_on(square)}) |
        (position.color_on(square) == Black ? kBlackPiece : 0);
    board.pieces[index / 2] |= static_cast<std::uint8_t>(piece << index % 2 * 4);
    ++index;
  }
  return board;
}

bool PackedBoard::is_well_formed() const {
  const int count = std::popcount(occupied), en_passant = en_passant_and_mover & ~kBlackToMove;
  if (count > 32 || half_points_of_white > 2) return false;
  std::array<int, 16> counts{};
  for (int index = 0; index < count; ++index) ++counts[packed_piece(*this, index)];
  return counts[King] == 1 && counts[King + kBlackPiece] == 1 && counts[7] + counts[15] == 0 &&
         (en_passant == NoSquare || en_passant / 8 == 2 || en_passant / 8 == 5);
}

Position PackedBoard::position() const {
  Setup setup{.en_passant = static_cast<Square>(en_passant_and_mover & ~kBlackToMove),
              .mover = en_passant_and_mover >= kBlackToMove ? Black : White,
              .halfmove_clock = halfmove_clock,
              .move_number = std::max<std::uint16_t>(move_number, 1)};
  for (int index = 0; const Square square : Squares(occupied)) {
    const int piece = packed_piece(*this, index++), type = piece & ~kBlackPiece;
    setup.put(piece >= kBlackPiece ? Black : White,
              type == kCastlingRook ? Rook : static_cast<PieceType>(type), square);
    if (type == kCastlingRook) setup.castling_rooks |= bit(square);
  }
  // Only rights that standard chess cannot have show Chess960.
  for (const Square rook : Squares(setup.castling_rooks))
    setup.chess960 |=
        (rook % 8 != 0 && rook % 8 != 7) || !has(setup.by_type[King], static_cast<Square>(rook / 8 * 8 + 4));
  return Position(setup);
}

bool holds_viriformat(Input& input) {
  const std::string_view start = input.peek_available(0);
  return start.size() >= sizeof(PackedBoard) && load<PackedBoard>(start.data()).is_well_formed();
}

std::unique_ptr<Format> viriformat() { return std::make_unique<Viriformat>(); }

}  // namespace plypipe::inline formats
