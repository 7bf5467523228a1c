#include "tokens/vocabulary.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "tokens/conditions.hpp"

namespace plypipe {
namespace {

std::vector<Move> possible_moves() {
  std::vector<Move> moves;
  for (const Square from : Squares(~Bitboard{0})) {
    for (const Square to : Squares(piece_attacks(Queen, from, 0) | knight_attacks(from)))
      moves.emplace_back(from, to);
    const Bitboard promotions = has(kBackRanks, from) ? 0 : king_attacks(from) & kBackRanks;
    for (const Square to : Squares(promotions))
      for (const PieceType promoted : {Knight, Bishop, Rook, Queen}) moves.emplace_back(from, to, promoted);
  }
  return moves;
}

}  // namespace

Vocabulary::Vocabulary(std::vector<std::string> tokens) : tokens_(std::move(tokens)) {
  if (tokens_.size() > 65536) throw Error("a vocabulary is limited to 65,536 tokens");
  for (std::size_t id = 0; id < tokens_.size(); ++id)
    if (!tokens_[id].empty()) ids_.emplace(tokens_[id], static_cast<TokenId>(id));
  special_.begin = find_any({"<bos>", "<s>", "[BOS]", "<BOS>", "<|startoftext|>", "[CLS]", "<|endoftext|>"});
  special_.end = find_any({"<eos>", "</s>", "[EOS]", "<EOS>", "[SEP]", "<|endoftext|>"});
  special_.unknown = find_any({"<unk>", "[UNK]", "<UNK>"});
}

const Vocabulary& Vocabulary::uci() {
  static const Vocabulary vocabulary = [] {
    std::vector<std::string> words;
    for (const Move move : possible_moves()) words.push_back(to_uci(move, false));
    return of_words(std::move(words));
  }();
  return vocabulary;
}

Vocabulary Vocabulary::of_words(std::vector<std::string> words) {
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  const std::vector<std::string>& reserved = reserved_tokens();
  std::vector<std::string> tokens = reserved;
  for (std::string& word : words)
    if (!word.starts_with('<') || std::find(reserved.begin(), reserved.end(), word) == reserved.end())
      tokens.push_back(std::move(word));
  return Vocabulary(std::move(tokens));
}

std::optional<TokenId> Vocabulary::find(std::string_view text) const {
  const auto found = ids_.find(std::string(text));
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<TokenId> Vocabulary::find_any(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names)
    if (const auto id = find(name)) return id;
  return std::nullopt;
}

std::optional<Notation> Vocabulary::notation() const {
  std::size_t moves = 0, coordinates = 0;
  for (const std::string& token : tokens_)
    if (const auto move = parse_move(token)) {
      ++moves;
      coordinates += move->piece == NoPiece ? 1 : 0;
    }
  if (moves == 0) return std::nullopt;
  return 2 * coordinates > moves ? Notation::Uci : Notation::San;
}

TokenId uci_token(Move move) {
  static const std::vector<TokenId> by_bits = [] {
    std::vector<TokenId> ids(std::size_t{1} << 16);
    for (const Move possible : possible_moves())
      ids[possible.bits()] = *Vocabulary::uci().find(to_uci(possible, false));
    return ids;
  }();
  return by_bits[(move.kind() == Move::Promotion ? move : Move(move.from(), uci_target(move, false))).bits()];
}

}  // namespace plypipe
