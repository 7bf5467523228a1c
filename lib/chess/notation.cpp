#include "chess/notation.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/outcome.hpp"

namespace plypipe::inline chess {
namespace {

constexpr auto kSquareNames = [] {
  std::array<std::array<char, 2>, 64> names{};
  for (int square = 0; square < 64; ++square)
    names[square] = {static_cast<char>('a' + square % 8), static_cast<char>('1' + square / 8)};
  return names;
}();

// The file, the rank or both, if another piece of the same type could make the move too.
void put_disambiguation(Pen& pen, const Position& position, Move move, Bitboard others) {
  const Square from = move.from();
  Bitboard rivals = 0;
  for (const Square other : Squares(others))
    if ((between(other, move.to()) & position.occupied()) == 0 &&
        position.step_keeps_king_safe(other, move.to()))
      rivals |= bit(other);
  const bool file_shared = (rivals & file_squares(file_of(from))) != 0;
  const bool rank_shared = (rivals & rank_squares(rank_of(from))) != 0;
  pen.put_if(rivals != 0 && (!file_shared || rank_shared), kSquareNames[from][0]);
  pen.put_if(file_shared, kSquareNames[from][1]);
}

void read_board(std::string_view text, Setup& setup) {
  const auto rows = split(text, '/');
  if (rows.size() != 8) throw Error("the board needs 8 ranks");
  for (int rank = 0; rank < 8; ++rank) {
    int file = 0;
    for (const char c : rows[7 - rank]) {
      const bool is_gap = c >= '1' && c <= '8';
      const std::size_t piece = kPieceLetters.find(c);
      if (!is_gap && piece == std::string_view::npos) throw Error(excerpt({&c, 1}) + " is not a piece");
      if (!is_gap && file < 8)
        setup.put(static_cast<Color>(piece / 6), static_cast<PieceType>(piece % 6), square_at(file, rank));
      file += is_gap ? c - '0' : 1;
    }
    if (file != 8) throw Error("rank " + std::to_string(rank + 1) + " needs 8 squares");
  }
}

void read_castling(std::string_view text, Setup& setup) {
  const auto names_file = [](char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'h'; };
  if (text == "-") return;
  setup.chess960 = setup.chess960 || std::any_of(text.begin(), text.end(), names_file);
  for (const char c : text) {
    const Color color = c == to_lower(c) ? Black : White;
    const Bitboard home = rank_squares(back_rank(color)) & setup.by_color[color];
    const Bitboard left_of_king = (setup.by_type[King] & setup.by_color[color]) - 1;
    // K and Q claim the whole wing; Position keeps the outermost rook.
    if (to_lower(c) == 'k') {
      setup.castling_rooks |= home & ~left_of_king;
    } else if (to_lower(c) == 'q') {
      setup.castling_rooks |= home & left_of_king;
    } else if (names_file(c)) {
      setup.castling_rooks |= home & file_squares(to_lower(c) - 'a');
    } else if (c != '-') {
      throw Error(excerpt(text) + " are not castling rights");
    }
  }
}

void read_counter(std::string_view text, std::uint16_t least, std::uint16_t& counter) {
  if (text.empty() || text == "-") return;
  const auto value = parse_number<std::uint16_t>(text);
  if (!value || *value > 9999) throw Error(excerpt(text) + " is not a move counter");
  counter = std::max(*value, least);
}

void read_epd_counters(std::string_view line, Setup& setup) {
  for (const std::string_view opcode : {"hmvc ", "fmvn "}) {
    const std::size_t at = line.find(opcode);
    if (at == std::string_view::npos) continue;
    const std::string_view value =
        trim(line.substr(at + opcode.size(), line.find(';', at) - at - opcode.size()));
    opcode == "hmvc " ? read_counter(value, 0, setup.halfmove_clock)
                      : read_counter(value, 1, setup.move_number);
  }
}

Setup read_setup(std::string_view fen, bool chess960) {
  Setup setup{.chess960 = chess960};
  read_epd_counters(fen, setup);
  fen = fen.substr(0, fen.find(';'));
  read_board(take_word(fen), setup);

  const std::string mover = lower_case(take_word(fen));
  if (mover != "w" && mover != "b") throw Error("the side to move must be w or b");
  setup.mover = mover == "w" ? White : Black;
  read_castling(take_word(fen), setup);

  if (const auto passed = take_word(fen); !passed.empty() && passed != "-") {
    setup.en_passant = parse_square(passed);
    if (setup.en_passant == NoSquare) throw Error(excerpt(passed) + " is not an en passant square");
  }
  if (const auto rest = trim(fen); rest.empty() || is_letter(rest.front())) return setup;
  read_counter(take_word(fen), 0, setup.halfmove_clock);
  read_counter(take_word(fen), 1, setup.move_number);
  return setup;
}

void append_board(std::string& out, const Position& position) {
  std::array<char, 72> text;
  char* at = text.data();
  for (int rank = 7; rank >= 0; --rank) {
    int next_file = 0;
    const auto skip_to = [&](int file) {
      *at = static_cast<char>('0' + file - next_file);
      at += file > next_file ? 1 : 0;
      next_file = file + 1;
    };
    for (const Square square : Squares(position.occupied() & rank_squares(rank))) {
      skip_to(file_of(square));
      *at++ = kPieceLetters[6 * position.color_on(square) + position.type_on(square)];
    }
    skip_to(8);
    *at++ = '/';
  }
  out.append(text.data(), at - 1);
}

std::string castling_text(const Position& position) {
  std::string text;
  for (const Color color : {White, Black})
    for (const Wing wing : {Wing::Kingside, Wing::Queenside}) {
      const Square rook = position.castling_rook(color, wing);
      if (rook == NoSquare) continue;
      const char standard = wing == Wing::Kingside ? 'K' : 'Q';
      const char letter = position.chess960() ? static_cast<char>('A' + file_of(rook)) : standard;
      text += color == White ? letter : to_lower(letter);
    }
  return text.empty() ? "-" : text;
}

}  // namespace

std::string square_name(Square square) { return {kSquareNames[square].data(), 2}; }

Square parse_square(std::string_view text) {
  if (text.size() != 2 || text[0] < 'a' || text[0] > 'h' || text[1] < '1' || text[1] > '8') return NoSquare;
  return square_at(text[0] - 'a', text[1] - '1');
}

std::string to_uci(Move move, bool chess960) {
  std::string text;
  append_uci(text, {&move, 1}, chess960);
  return text;
}

void append_uci(std::string& out, std::span<const Move> moves, bool chess960) {
  if (moves.empty()) return;
  Pen pen(out, 6 * moves.size());
  char* at = pen.at();
  for (const Move move : moves) {
    const auto name = [](Square square) {
      return std::uint64_t{load<std::uint16_t>(kSquareNames[square].data())};
    };
    const std::uint64_t text = name(move.from()) | name(move.to()) << 16 | std::uint64_t{' '} << 32;
    std::memcpy(at, &text, sizeof text);
    at += 5;
    if (move.kind() == Move::Normal) [[likely]]
      continue;
    std::memcpy(at - 3, kSquareNames[uci_target(move, chess960)].data(), 2);
    if (move.kind() == Move::Promotion) {
      at[-1] = kPieceLetters[6 + move.promotion()];
      *at++ = ' ';
    }
  }
  pen.at() = at - 1;
}

void put_san_and_play(Pen& pen, Position& position, Move move) {
  const Square from = move.from(), to = move.to();
  if (move.kind() == Move::Castling) [[unlikely]] {
    pen << (to > from ? "O-O" : "O-O-O");
  } else {
    const PieceType type = position.type_on(from);
    const bool captures = position.is_capture(move), is_pawn = type == Pawn;
    pen.put_if((int{!is_pawn} | int{captures}) != 0, is_pawn ? kSquareNames[from][0] : kPieceLetters[type]);
    const Bitboard others = kAttacks.on_empty_board[White][type][to] &
                            position.pieces(position.mover(), type) & ~bit(from) & (Bitboard{is_pawn} - 1);
    if (others != 0) put_disambiguation(pen, position, move, others);
    pen.put_if(captures, 'x');
    pen << kSquareNames[to][0] << kSquareNames[to][1];
    if (move.kind() == Move::Promotion) pen << '=' << kPieceLetters[move.promotion()];
  }
  position.play(move);
  if (position.in_check()) pen << (has_legal_move(position) ? '+' : '#');
}

std::string to_san(const Position& position, Move move) {
  std::string text;
  {
    Pen pen(text, kLongestSan);
    Position played = position;
    put_san_and_play(pen, played, move);
  }
  return text;
}

Position parse_fen(std::string_view fen, bool chess960) {
  try {
    return Position(read_setup(fen, chess960));
  } catch (const Error& error) {
    throw Error("bad FEN " + excerpt(fen), error.what());
  }
}

void append_fen(std::string& out, const Position& position) {
  const Square passed = position.en_passant();
  append_board(out, position);
  (out += position.mover() == White ? " w " : " b ") += castling_text(position);
  (out += ' ') += passed == NoSquare ? "-" : square_name(passed);
  for (const int counter : {position.halfmove_clock(), position.move_number()})
    (out += ' ') += std::to_string(counter);
}

std::string to_fen(const Position& position) {
  std::string text;
  append_fen(text, position);
  return text;
}

const std::vector<Move>& possible_moves() {
  static const std::vector<Move> all = [] {
    std::vector<Move> moves;
    for (const Square from : Squares(~Bitboard{0})) {
      for (const Square to : Squares(piece_attacks(Queen, from, 0) | knight_attacks(from)))
        moves.emplace_back(from, to);
      const Bitboard promotions = has(kBackRanks, from) ? 0 : king_attacks(from) & kBackRanks;
      for (const Square to : Squares(promotions))
        for (const PieceType promoted : {Knight, Bishop, Rook, Queen}) moves.emplace_back(from, to, promoted);
    }
    std::sort(moves.begin(), moves.end(), [](Move a, Move b) { return to_uci(a, false) < to_uci(b, false); });
    return moves;
  }();
  return all;
}

MoveIds::MoveIds() : by_bits_(std::size_t{1} << 16) {
  for (std::uint16_t id = kFirst; const Move move : possible_moves()) by_bits_[move.bits()] = id++;
}

const MoveIds& move_ids() {
  static const MoveIds ids;
  return ids;
}

}  // namespace plypipe::inline chess
