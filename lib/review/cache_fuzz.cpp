#include <cstdint>
#include <cstdlib>

#include "evaluation/answers.hpp"
#include "review/annotate.hpp"
#include "review/cache.hpp"

// The texts that come back to us: cached answers, the marks of an earlier run, and a language model's moves.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  review::parse_cached_answer(text, Position());
  if (evaluation::move_word_in(text).size() > size) std::abort();
  Game game;
  game.notes = {{.signs = {Sign::Blunder}, .comments = {std::string(text)}}};
  review::annotate(game, {});
  return 0;
}
