#include "tokens/vocabulary.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <simdjson.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/attacks.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "io/input.hpp"

namespace plypipe::tokens {
namespace {

constexpr int kRatingBands = 40;
constexpr int kFirstRating = 3;  // For each colour: unknown, then the bands.
constexpr int kFirstSpeed = kFirstRating + 2 * (1 + kRatingBands);
constexpr int kFirstResult = kFirstSpeed + static_cast<int>(kSpeedNames.size());
constexpr std::size_t kReserved =
    MoveIds::kFirst;  // With the UCI moves, a multiple of 64, which suits matrix products.

bool can_make(PieceType piece, Move move) {
  const Square from = move.from(), to = move.to();
  if (move.kind() == Move::Promotion) return piece == Pawn;
  const int files = std::abs(file_of(to) - file_of(from)), ranks = std::abs(rank_of(to) - rank_of(from));
  const bool castles = file_of(from) == 4 && has(kBackRanks, from) && ranks == 0 && files == 2;
  if (piece != Pawn) return has(piece_attacks(piece, from, 0), to) || (piece == King && castles);
  const bool leaps = files == 0 && ranks == 2 && (rank_of(from) == 1 || rank_of(from) == 6);
  return !has(kBackRanks, from) && !has(kBackRanks, to) && (leaps || (ranks == 1 && files <= 1));
}

}  // namespace

std::string spelled(const Position& position, Move move, Notation notation) {
  if (notation == Notation::San) return to_san(position, move);
  std::string text = to_uci(move, false);
  if (notation == Notation::Piece) text.insert(0, 1, kPieceLetters[position.type_on(move.from())]);
  return text;
}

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

const Vocabulary& Vocabulary::pieces() {
  static const Vocabulary vocabulary = [] {
    std::vector<std::string> tokens = reserved_tokens();
    for (const Move move : possible_moves())
      for (const PieceType piece : {Knight, Pawn, Bishop, Rook, Queen, King})
        if (can_make(piece, move)) tokens.push_back(kPieceLetters[piece] + to_uci(move, false));
    return Vocabulary(std::move(tokens));
  }();
  return vocabulary;
}

const Vocabulary* Vocabulary::fixed(Notation notation) {
  return notation == Notation::Uci ? &uci() : notation == Notation::Piece ? &pieces() : nullptr;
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
  std::size_t moves = 0, coordinates = 0, lettered = 0;
  for (const std::string& token : tokens_)
    if (const auto move = parse_move(token)) {
      ++moves;
      coordinates += move->piece == NoPiece ? 1 : 0;
      lettered += pieces().find(token) ? 1 : 0;
    }
  if (moves == 0) return std::nullopt;
  return 2 * coordinates > moves ? Notation::Uci : 2 * lettered > moves ? Notation::Piece : Notation::San;
}

TokenId uci_token(Move move) { return static_cast<TokenId>(move_ids().of(move, false)); }

const std::vector<std::string>& reserved_tokens() {
  static const std::vector<std::string> reserved = [] {
    std::vector<std::string> tokens{"<bos>", "<eos>", "<unk>"};
    for (const char* color : {"white", "black"}) {
      tokens.push_back(fmt::format("<{}:unknown>", color));
      for (int band = 0; band < kRatingBands; ++band)
        tokens.push_back(fmt::format("<{}:{}>", color, band * 100));
    }
    for (const std::string_view speed : kSpeedNames) tokens.push_back(fmt::format("<speed:{}>", speed));
    for (const Result result : {Result::Unknown, Result::WhiteWins, Result::BlackWins, Result::Draw})
      tokens.push_back(fmt::format("<result:{}>", result_text(result)));
    while (tokens.size() < kReserved) tokens.push_back(fmt::format("<spare:{}>", tokens.size()));
    return tokens;
  }();
  return reserved;
}

TokenId rating_token(Color color, std::optional<int> elo) {
  const int band = elo ? 1 + std::clamp(*elo / 100, 0, kRatingBands - 1) : 0;
  return static_cast<TokenId>(kFirstRating + color * (1 + kRatingBands) + band);
}

TokenId speed_token(Speed speed) { return static_cast<TokenId>(kFirstSpeed + static_cast<int>(speed)); }

TokenId result_token(Result result) { return static_cast<TokenId>(kFirstResult + static_cast<int>(result)); }

std::vector<TokenId> Conditions::tokens_of(const Game& game) const {
  std::vector<TokenId> tokens;
  if (ratings) tokens = {rating_token(White, game.white_elo), rating_token(Black, game.black_elo)};
  if (speed) tokens.push_back(speed_token(speed_of(game.time_control)));
  if (result) tokens.push_back(result_token(game.result));
  return tokens;
}

std::string_view condition_kind(std::string_view token) {
  const std::size_t colon = token.find(':');
  return token.starts_with('<') && colon != std::string_view::npos ? token.substr(0, colon + 1) : "";
}

std::string to_tokenizer_json(const Vocabulary& vocabulary) {
  const auto [begin, end, unknown] = vocabulary.special();
  using Json = nlohmann::ordered_json;
  Json added = Json::array();
  Json::object_t entries;
  for (std::size_t index = 0; index < vocabulary.size(); ++index) {
    const auto id = static_cast<TokenId>(index);
    if (vocabulary.text(id).empty()) continue;
    entries.emplace_back(vocabulary.text(id), index);  // Not by key, which would search all before it.
    if (id != begin && id != end && id != unknown) continue;
    added.push_back({{"id", index},
                     {"content", vocabulary.text(id)},
                     {"single_word", false},
                     {"lstrip", false},
                     {"rstrip", false},
                     {"normalized", false},
                     {"special", true}});
  }
  const Json tokenizer{{"version", "1.0"},
                       {"truncation", nullptr},
                       {"padding", nullptr},
                       {"added_tokens", added},
                       {"normalizer", nullptr},
                       {"pre_tokenizer", {{"type", "WhitespaceSplit"}}},
                       {"post_processor", nullptr},
                       {"decoder", nullptr},
                       {"model",
                        {{"type", "WordLevel"},
                         {"unk_token", unknown ? vocabulary.text(*unknown) : "<unk>"},
                         {"vocab", entries}}}};
  return tokenizer.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Vocabulary parse_tokenizer_json(std::string_view json, std::string_view name) {
  std::vector<std::string> tokens;
  const auto add = [&](std::string_view token, std::uint64_t id) {
    if (id > 65535) throw Error(name, fmt::format("the id of {} does not fit in 16 bits", excerpt(token)));
    if (id >= tokens.size()) tokens.resize(id + 1);
    if (!tokens[id].empty() && tokens[id] != token)
      throw Error(name, fmt::format("two tokens have the id {}", id));
    tokens[id] = token;
  };
  try {
    simdjson::dom::parser parser;
    const simdjson::dom::element root = parser.parse(simdjson::padded_string(json));
    const bool whole_tokenizer = root["model"].is_object();
    for (const auto [token, id] :
         simdjson::dom::object(whole_tokenizer ? root["model"]["vocab"].value() : root))
      add(token, id);
    if (root["added_tokens"].is_array())
      for (const simdjson::dom::element entry : root["added_tokens"]) add(entry["content"], entry["id"]);
    const std::string splitter =
        root["pre_tokenizer"].is_object() ? simdjson::minify(root["pre_tokenizer"].value()) : "";
    const std::string added =
        root["added_tokens"].is_array() ? simdjson::minify(root["added_tokens"].value()) : "";
    for (const std::string_view type : {R"("Whitespace")", R"("Punctuation")", R"("BertPreTokenizer")"})
      if (splitter.find(type) != std::string::npos && std::ranges::count(tokens, "O-O") > 0 &&
          added.find("O-O") == std::string::npos)
        throw Error(
            name,
            fmt::format("its pre_tokenizer {} breaks moves such as O-O apart; it must be \"WhitespaceSplit\"",
                        type));
  } catch (const simdjson::simdjson_error& error) {
    throw Error(name, fmt::format("not a tokenizer with a word vocabulary ({})", error.what()));
  }
  return Vocabulary(std::move(tokens));
}

Vocabulary load_tokenizer_json(const std::string& path, const Log& log) {
  return parse_tokenizer_json(open_text(path, log).read_to_end(), path);
}

}  // namespace plypipe::tokens
