#include "gpt/tokenizer.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"

namespace plypipe::gpt {

namespace {

// What a tokenizer of letters, squares or punctuation has, and one of whole moves has not. Empty if none.
std::string_view piece_of_a_move(const tokens::Vocabulary& vocabulary) {
  for (const std::string_view piece : {"O", "N", "x", "+", "=", "e", "e1", "g1", "e8", "g8", "Ne", "xe"})
    if (vocabulary.find(piece)) return piece;
  return {};
}

}  // namespace

MoveTokenizer::MoveTokenizer(tokens::Vocabulary words, std::string_view place)
    : vocabulary(std::move(words)),
      notation(vocabulary.notation().value_or(tokens::Notation::Uci)),
      special(vocabulary.special()) {
  std::size_t other_words = 0;
  for (std::size_t i = 0; i < vocabulary.size(); ++i) {
    const std::string& text = vocabulary.tokens()[i];
    if (text.empty() || text.starts_with('<') || text.starts_with('[')) continue;
    if (parse_move(text)) {
      moves.push_back(static_cast<tokens::TokenId>(i));
    } else {
      ++other_words;
    }
  }
  // A tokenizer of text has some words that look like moves, such as "e4".
  if (moves.size() <= other_words) throw Error(place, "is not a vocabulary with one token a chess move");
  const bool has_every_move = notation != tokens::Notation::San && moves.size() >= possible_moves().size();
  if (const std::string_view piece = piece_of_a_move(vocabulary); !piece.empty() && !has_every_move)
    throw Error(
        place, "is not a vocabulary with one token a chess move: " + excerpt(piece) + " is only part of one");
}

std::optional<tokens::TokenId> MoveTokenizer::find_move(std::string_view text) const {
  if (const auto token = vocabulary.find(text)) return token;
  if (!text.ends_with('+') && !text.ends_with('#')) return std::nullopt;
  return vocabulary.find(text.substr(0, text.size() - 1));
}

std::optional<tokens::TokenId> MoveTokenizer::token_of(const Position& position, Move move) const {
  return find_move(spelled(position, move, notation));
}

Move MoveTokenizer::move_of(const Position& position, tokens::TokenId token) const {
  const std::string& text = vocabulary.text(token);
  if (notation == tokens::Notation::San) return plypipe::find_move(position, text);
  // Castling has one token: the king's two steps, not the king taking its rook.
  const Move move =
      find_uci_move(position, std::string_view(text).substr(notation == tokens::Notation::Piece ? 1 : 0));
  return move != Move{} && spelled(position, move, notation) == text ? move : Move{};
}

std::vector<float> move_logits(const MoveTokenizer& tokenizer, const Position& position,
                               std::span<const Move> moves, std::span<const float> logits) {
  std::vector<float> all(moves.size());
  std::vector<std::size_t> lacking;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (const auto token = tokenizer.token_of(position, moves[i])) {
      all[i] = logits[index_of(*token)];
    } else {
      lacking.push_back(i);
    }
  }
  if (lacking.empty()) return all;
  const auto unknown = tokenizer.special.unknown;
  const float shared = unknown ? logits[index_of(*unknown)] : *std::min_element(logits.begin(), logits.end());
  for (const std::size_t i : lacking) all[i] = shared - std::log(static_cast<float>(lacking.size()));
  return all;
}

tokens::TokenId draw_unmasked(const MoveTokenizer& tokenizer, const Position& position,
                              std::span<const float> logits, double temperature, int tries, Random& random) {
  std::vector<float> of_moves;
  of_moves.reserve(tokenizer.moves.size());
  for (const tokens::TokenId token : tokenizer.moves) of_moves.push_back(logits[index_of(token)]);
  for (std::size_t left = std::min<std::size_t>(tries, of_moves.size());; --left) {
    const std::size_t drawn = nn::draw(of_moves, temperature, random);
    if (left == 1 || tokenizer.move_of(position, tokenizer.moves[drawn]) != Move{})
      return tokenizer.moves[drawn];
    of_moves[drawn] = -HUGE_VALF;
  }
}

}  // namespace plypipe::gpt
