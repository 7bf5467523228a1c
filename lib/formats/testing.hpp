#pragma once

#include <string>
#include <vector>

#include "formats/chunks.hpp"
#include "formats/writer.hpp"
#include "io/testing.hpp"

namespace plypipe::inline formats {

struct ReadGames {
  std::vector<Game> games;
  std::vector<std::string> rejects;  // "LINE: CAUSE"

  bool operator==(const ReadGames& other) const {
    return jsonl() == other.jsonl() && rejects == other.rejects;
  }

  std::string jsonl() const {
    std::string text;
    for (const Game& game : games) append_game(text, game, GameFormat::Jsonl);
    return text;
  }
};

// Reads text that arrives `step` bytes at a time, which moves the boundaries between chunks.
inline ReadGames read_all(std::string text, std::size_t step = std::string::npos,
                          const ChunkParser::Admit& admit = {}, GameDetail detail = {}) {
  const Log log = Log::silent();
  ChunkStream chunks(Input(memory_source(std::move(text), step)), {}, log);
  ChunkParser parser(detail, admit);
  ReadGames read;
  std::uint64_t lines = 1;
  for (ParsedChunk parsed; chunks.next(parsed.chunk); lines += parsed.lines) {
    parser.parse(parsed, [&read](const Game& game) { read.games.push_back(game); });
    for (const Reject& reject : parsed.rejects)
      read.rejects.push_back(
          std::to_string(lines + reject.lines_before + parsed.chunk.file->format->header_lines()) + ": " +
          reject.flaw.cause);
  }
  return read;
}

}  // namespace plypipe::inline formats
