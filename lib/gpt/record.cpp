#include "gpt/record.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "tokens/shares.hpp"

namespace plypipe::gpt {
namespace {

// One more byte may follow the ids. It is the index of the first of every second token that is learned, or
// this, which says that each id has a share beside it.
constexpr unsigned char kWithShares = 255;

}  // namespace

std::string Record::encode(const Game& game, std::span<const tokens::TokenId> ids,
                           const MoveTokenizer& tokenizer, train::LearnedSides learned) {
  std::string bytes;
  if (std::ranges::any_of(game.notes, [](const PlyNote& note) { return !note.shares.empty(); })) {
    tokens::append_with_shares(
        bytes, ids, tokenizer.first_move(), game, [&](const Position& position, Move move) {
          return learned[position.mover()] ? tokenizer.token_of(position, move) : std::nullopt;
        });
    return bytes += static_cast<char>(kWithShares);
  }
  bytes = bytes_of_all(ids);
  if (learned[White] != learned[Black])
    bytes += static_cast<char>(tokenizer.first_move() + (learned[Black] ? 1 : 0));
  return bytes;
}

Record::Record(std::string_view bytes) {
  const bool is_plain = bytes.size() % sizeof(tokens::TokenId) == 0;
  const std::size_t first = is_plain ? 0 : static_cast<unsigned char>(bytes.back());
  if (first != kWithShares) {
    const std::size_t count = bytes.size() / sizeof(tokens::TokenId);
    for (std::size_t i = 0; i < count; ++i)
      add(load<tokens::TokenId>(&bytes[i * sizeof(tokens::TokenId)]),
          is_plain || (i >= first && (i - first) % 2 == 0 && i + 1 < count));
    return;
  }
  for (std::size_t at = 0; at + 1 < bytes.size(); at += sizeof(tokens::IdWithShare)) {
    const auto [id, share] = load<tokens::IdWithShare>(&bytes[at]);
    share == 0 ? add(id, false) : targets_.push_back({index_of(id), static_cast<float>(share)});
  }
}

void Record::add(tokens::TokenId token, bool is_learned) {
  if (is_learned) targets_.push_back({index_of(token), 1});
  const auto own = std::span(targets_).subspan(starts_.back());
  float total = 0;
  for (const train::MoveTarget& target : own) total += target.share;
  for (train::MoveTarget& target : own) target.share /= total;
  tokens.push_back(token);
  starts_.push_back(targets_.size());
}

}  // namespace plypipe::gpt
