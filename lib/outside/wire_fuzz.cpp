#include <cstdint>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "chess/movegen.hpp"
#include "outside/wire.hpp"

using namespace plypipe;
using namespace plypipe::outside;

// The input is a greeting's JSON, and after its first line an answer about one position.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input = bytes_of_all(std::span(data, size)),
                         json = input.substr(0, input.find('\n')),
                         answer = input.substr(std::min(size, json.size() + 1));
  History game;
  game.play(legal_moves(game.now)[0]);
  const MoveList moves = legal_moves(game.now);
  const std::array queries{engine::Query{.game = &game, .moves = moves}};
  try {
    const tensors::SampleEncoder encoder(parse_greeting(json), tensors::Ones::Bits);
    if (encode_queries(encoder, queries).size() != sizeof(std::uint32_t) + encoder.row_size())
      __builtin_trap();
    if (answer.size() < sizeof(AnswerHead)) return 0;
    const auto head = load<AnswerHead>(answer.data());
    head.check(queries);
    if (answer.size() < sizeof head + head.bytes()) return 0;
    std::array<engine::Evaluation, 1> evaluations;
    decode_answer(encoder.layout(), queries, head, answer.substr(sizeof head), evaluations);
    if (!(std::abs(evaluations[0].value.value_or(0)) <= 1)) __builtin_trap();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
