#include <cstdint>

#include "evaluation/puzzles.hpp"
#include "io/testing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  using namespace plypipe::evaluation;
  const Log log = Log::silent();
  try {
    Input input(memory_source(std::string(data, data + size)));
    holds_puzzles(input);
    PuzzleReader reader(std::move(input), {}, log);
    while (const auto puzzle = reader.next()) puzzle->final_position();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
