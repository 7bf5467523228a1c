#include <cstdlib>

#include "formats/testing.hpp"
#include "io/decompress.hpp"
#include "io/encoding.hpp"
#include "io/input.hpp"
#include "io/testing.hpp"

// Bytes of any compression, encoding and format. The games must not depend on how the text arrives,
// and must be read back unchanged once written.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  std::string text;
  ReadGames read;
  try {
    Input input = as_text(decompressed(Input(memory_source({reinterpret_cast<const char*>(data), size}))));
    text = input.peek(1 << 14);
    read = read_all(text, std::string::npos, {}, kWholeGame);
  } catch (const Error&) {
    return 0;
  }
  if (text.starts_with("[Event \"") && !(read_all(text, 17 + size % 50, {}, kWholeGame) == read))
    std::abort();

  for (const GameFormat format : {GameFormat::Jsonl, GameFormat::Pgn, GameFormat::Csv}) {
    std::string written(format_header(format));
    for (const Game& game : read.games) append_game(written, game, format);
    const ReadGames again = read_all(written, std::string::npos, {}, kWholeGame);
    if (again.games.size() != read.games.size()) std::abort();
    for (std::size_t i = 0; i < read.games.size(); ++i)
      if (hash_of_play(again.games[i]) != hash_of_play(read.games[i])) std::abort();
  }
  return 0;
}
