#include "sets/contents.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nettle/sha2.h>

#include <array>
#include <fstream>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "formats/reader.hpp"
#include "io/file.hpp"

namespace plypipe::sets {
namespace {

// Manifests store what this gives, so it can never change.
std::uint64_t hash_game(const Game& game, std::uint64_t earlier) {
  std::string text =
      fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t", hash_of_play(game), game.white, game.black,
                  game.white_elo.value_or(0), game.black_elo.value_or(0), result_text(game.result));
  for (std::size_t ply = 0; ply < game.clocks.size(); ++ply)
    if (const auto& clock = game.clocks[ply]) text += fmt::format(" {}t{}", ply, clock->count());
  for (std::size_t ply = 0; ply < game.evals.size(); ++ply)
    if (const auto& eval = game.evals[ply])
      text += fmt::format(" {}{}{}", ply, eval->is_mate() ? 'm' : 'c', eval->for_white);
  return hash_bytes(text, earlier);
}

}  // namespace

std::string sha256_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  sha256_ctx state;
  sha256_init(&state);
  std::string block(std::size_t{1} << 16, '\0');
  while (const auto size = file.read(block.data(), std::ssize(block)).gcount())
    sha256_update(&state, size, reinterpret_cast<const std::uint8_t*>(block.data()));
  if (!file.eof()) throw_errno(path, "read");
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_digest(&state, digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::vector<ShardFile> list_shards(const std::string& set) {
  std::vector<ShardFile> shards;
  for (const std::string& name : names_in(set))
    if (name.starts_with("shard-")) shards.push_back({name, sha256_of(fmt::format("{}/{}", set, name))});
  return shards;
}

Counts count_games(const std::string& set, std::vector<ShardFile>& shards, const Log& log) {
  Counts counts;
  KeySet seen;
  for (ShardFile& shard : shards) {
    GameReader reader({.paths = {set + '/' + shard.name}, .strict = true}, GameDetail{}, log);
    std::uint64_t hash = 0;
    while (const auto game = reader.next()) {
      hash = hash_game(*game, hash);
      ++counts.games;
      counts.plies += game->moves.size();
      counts.duplicates += seen.insert(hash_of_play(*game)) ? 0 : 1;
      ++counts.results[std::string(result_text(game->result))];
      ++counts.endings[std::string(game->tag("Ending"))];
      ++counts.players[game->white];
      ++counts.players[game->black];
    }
    shard.games_hash = fmt::format("{:016x}", hash);
  }
  return counts;
}

}  // namespace plypipe::sets
