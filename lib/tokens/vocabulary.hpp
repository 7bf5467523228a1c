#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/log.hpp"
#include "chess/types.hpp"
#include "games/game.hpp"

namespace plypipe::tokens {

enum class TokenId : std::uint16_t {};

constexpr std::size_t index_of(TokenId token) { return static_cast<std::size_t>(token); }

enum class Notation { Uci, San, Piece };  // g1f3, Nf3, Ng1f3
inline constexpr std::array<std::string_view, 3> kNotationNames{"uci", "san", "piece"};

std::string spelled(const Position& position, Move move, Notation notation);

// The tokens that have a role. A tokenizer made elsewhere may lack any of them.
struct SpecialTokens {
  std::optional<TokenId> begin, end, unknown;
};

// Tokens and their ids.
class Vocabulary {
 public:
  // Ids follow the list, in which an empty text is an unused id. Special tokens are found by their
  // usual names, such as <bos>, <s>, [BOS] and <|endoftext|>. Throws Error for more than 65,536 tokens.
  explicit Vocabulary(std::vector<std::string> tokens);

  // The reserved tokens, then the 1,968 possible moves in sorted order.
  static const Vocabulary& uci();
  // Likewise, with each move once for each piece that can make it.
  static const Vocabulary& pieces();
  static const Vocabulary* fixed(Notation notation);  // One of those two; null for SAN.
  // The reserved tokens, then the other words in sorted order, each once.
  static Vocabulary of_words(std::vector<std::string> words);

  std::size_t size() const { return tokens_.size(); }
  const std::vector<std::string>& tokens() const { return tokens_; }
  const std::string& text(TokenId id) const { return tokens_[static_cast<std::size_t>(id)]; }
  std::optional<TokenId> find(std::string_view text) const;
  const SpecialTokens& special() const { return special_; }
  // That of most of its moves; nothing if it has none.
  std::optional<Notation> notation() const;

 private:
  std::optional<TokenId> find_any(std::initializer_list<std::string_view> names) const;

  std::vector<std::string> tokens_;
  std::unordered_map<std::string, TokenId> ids_;
  SpecialTokens special_;
};

// The id of a move of standard chess in Vocabulary::uci(), without going through its text.
TokenId uci_token(Move move);

// The first 144 tokens of each of our vocabularies: begin, end, unknown, the conditions, and spares.
// Their ids never change; a new condition takes a spare's place.
const std::vector<std::string>& reserved_tokens();

inline constexpr TokenId kBeginToken{0}, kEndToken{1}, kUnknownToken{2};

TokenId rating_token(Color color, std::optional<int> elo);  // By hundreds, rounded down; 3900 at most.
TokenId speed_token(Speed speed);
TokenId result_token(Result result);

// Which facts about a game go before its moves.
struct Conditions {
  bool ratings = false, speed = false, result = false;

  // Always in this order: White's rating, Black's, speed, result.
  std::vector<TokenId> tokens_of(const Game& game) const;
};

// The part of a condition token that its alternatives share: "<white:" of "<white:1500>". Empty for others.
std::string_view condition_kind(std::string_view token);

// A Hugging Face tokenizer.json: a word-level model that splits at white space only, so that O-O,
// e8=Q and Bb5+ stay whole.
std::string to_tokenizer_json(const Vocabulary& vocabulary);

// Reads the vocabulary and added tokens of a tokenizer.json, or a plain vocab.json. Throws Error.
Vocabulary parse_tokenizer_json(std::string_view json, std::string_view name);
Vocabulary load_tokenizer_json(const std::string& path, const Log& log);

}  // namespace plypipe::tokens
