#include "gpt/lexicon.hpp"

#include "base/error.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"

namespace plypipe {

std::string_view condition_kind(std::string_view token) {
  const std::size_t colon = token.find(':');
  return token.starts_with('<') && colon != std::string_view::npos ? token.substr(0, colon + 1) : "";
}

Lexicon::Lexicon(Vocabulary words, std::string_view place)
    : vocabulary(std::move(words)),
      notation(vocabulary.notation().value_or(Notation::Uci)),
      special(vocabulary.special()) {
  std::size_t other_words = 0;
  for (std::size_t i = 0; i < vocabulary.size(); ++i) {
    const std::string& text = vocabulary.tokens()[i];
    if (text.empty() || text.starts_with('<') || text.starts_with('[')) continue;
    if (parse_move(text)) {
      moves.push_back(static_cast<TokenId>(i));
    } else {
      ++other_words;
    }
  }
  // A tokenizer of text has some words that look like moves, such as "e4".
  if (moves.size() <= other_words) throw Error(place, "is not a vocabulary with one token a chess move");
}

std::optional<TokenId> Lexicon::find_move(std::string_view text) const {
  if (const auto token = vocabulary.find(text)) return token;
  if (!text.ends_with('+') && !text.ends_with('#')) return std::nullopt;
  return vocabulary.find(text.substr(0, text.size() - 1));
}

std::optional<TokenId> Lexicon::token_of(const Position& position, Move move) const {
  return find_move(notation == Notation::Uci ? to_uci(move, false) : to_san(position, move));
}

Move Lexicon::move_of(const Position& position, TokenId token) const {
  const std::string& text = vocabulary.text(token);
  if (notation == Notation::San) return plypipe::find_move(position, text);
  // Castling has one token: the king's two steps, not the king taking its rook.
  const Move move = find_uci_move(position, text);
  return move != Move{} && to_uci(move, false) == text ? move : Move{};
}

}  // namespace plypipe
