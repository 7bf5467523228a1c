#include "tokens/tokenize.hpp"

#include <fmt/format.h>

#include <atomic>
#include <unordered_set>

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "chess/notation.hpp"
#include "tokens/shares.hpp"

namespace plypipe::tokens {
namespace {

std::vector<TokenId> fixed_ids(const Game& game, Conditions conditions) {
  std::vector<TokenId> ids = conditions.tokens_of(game);
  ids.reserve(ids.size() + game.moves.size() + 2);
  ids.insert(ids.begin(), kBeginToken);
  for (const Move move : game.moves) ids.push_back(uci_token(move));
  ids.push_back(kEndToken);
  return ids;
}

// Counts in `lacking` the words that the vocabulary lacks.
std::vector<TokenId> looked_up_ids(const Game& game, const Settings& settings, const Vocabulary& vocabulary,
                                   std::atomic<std::uint64_t>& lacking) {
  std::string text;
  append_token_line(text, game, settings.notation, settings.conditions);
  std::string_view line = text;
  const auto [begin, end, unknown] = vocabulary.special();
  std::vector<TokenId> ids;
  if (begin) ids.push_back(*begin);
  for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
    const auto id = vocabulary.find(word);
    if (!id && !unknown) throw Error("the tokenizer has neither " + excerpt(word) + " nor an unknown token");
    if (!id) ++lacking;
    ids.push_back(id ? *id : *unknown);
  }
  if (end) ids.push_back(*end);
  return ids;
}

}  // namespace

void append_token_line(std::string& out, const Game& game, Notation notation, Conditions conditions) {
  const std::size_t start = out.size();
  for (const TokenId id : conditions.tokens_of(game))
    (out += reserved_tokens()[static_cast<std::size_t>(id)]) += ' ';
  if (notation == Notation::Uci) {
    append_uci(out, game.moves, false);
  } else if (notation == Notation::Piece) {
    for (Position position = game.start; const Move move : game.moves) {
      (out += spelled(position, move, notation)) += ' ';
      position.play(move);
    }
  } else {
    Position position = game.start;
    Pen pen(out, (kLongestSan + 1) * game.moves.size());
    for (const Move move : game.moves) {
      put_san_and_play(pen, position, move);
      pen << ' ';
    }
  }
  if (out.size() > start && out.back() == ' ') out.pop_back();
  out += '\n';
}

void tokenize_games(const InputOptions& input, const Settings& settings, Output& out, const Log& log) {
  std::atomic<std::uint64_t> set_up = 0, unknown_words = 0;
  const bool with_shares = settings.format == Settings::Format::Shares;
  const GameDetail detail{.fields = settings.conditions.ratings || settings.conditions.speed,
                          .tags = false,
                          .annotations = false,
                          .shares = with_shares};
  const Vocabulary* vocabulary =
      settings.vocabulary ? &*settings.vocabulary : Vocabulary::fixed(settings.notation);
  GameMap<std::string> map = writing_to(out, [&](const Game& game, std::string& bytes, Job) {
    if (!game.start.is_standard_start()) {
      ++set_up;
      return;
    }
    if (settings.format == Settings::Format::Text)
      return append_token_line(bytes, game, settings.notation, settings.conditions);
    const std::vector<TokenId> ids = !settings.vocabulary && settings.notation == Notation::Uci
                                         ? fixed_ids(game, settings.conditions)
                                         : looked_up_ids(game, settings, *vocabulary, unknown_words);
    if (!with_shares) {
      bytes += bytes_of_all(std::span(ids));
      return;
    }
    const std::size_t first_move = ids.size() - game.moves.size() - (vocabulary->special().end ? 1 : 0);
    append_with_shares(bytes, ids, first_move, game, [&](const Position& position, Move move) {
      return vocabulary->find(spelled(position, move, settings.notation));
    });
  });

  std::unordered_set<std::string> words;
  const bool learns_words = settings.tokenizer && vocabulary == nullptr;
  if (learns_words)
    map.emit = [&words, write = map.emit](std::string& line) {
      for (const std::string_view word : split_words(line)) words.emplace(word);
      return write(line);
    };

  if (settings.tokenizer) out.outlast_reader();
  map_games(input, {detail}, map, log);
  if (settings.tokenizer) {
    settings.tokenizer->write(
        to_tokenizer_json(learns_words ? Vocabulary::of_words({words.begin(), words.end()}) : *vocabulary));
    settings.tokenizer->flush();
  }
  out.finish();
  if (set_up > 0)
    log.note(fmt::format("left out {} games from a set-up position or of Chess960", set_up.load()));
  if (unknown_words > 0)
    log.note(
        fmt::format("{} words are not in the tokenizer, and became its unknown token", unknown_words.load()));
}

}  // namespace plypipe::tokens
