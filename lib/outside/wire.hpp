#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "engine/evaluator.hpp"
#include "tensors/samples.hpp"

// The bytes of plypipe-wire(5). Errors say what the server did, and leave naming it to the caller.

namespace plypipe::outside {

inline constexpr std::string_view kGreetingMagic = "\x89PLYSERV";
inline constexpr std::uint32_t kWireVersion = 1;

// It follows the magic.
struct GreetingHead {
  std::uint32_t version, json_size;

  void check() const;  // Throws Error.
};

// What the server is sent: its wishes, with the legal moves and without hindsight. Throws Error.
tensors::SampleShape parse_greeting(std::string_view json);

// A block of the sample stream.
std::string encode_queries(const tensors::SampleEncoder& encoder, std::span<const engine::Query> queries);

// So many floats follow it.
struct AnswerHead {
  std::uint32_t logits, values;

  void check(std::span<const engine::Query> queries) const;  // Throws Error.
  std::size_t bytes() const { return (std::size_t{logits} + values) * sizeof(float); }
};

// The head must have passed its check. Throws Error for a number that is of no use.
void decode_answer(const tensors::DenseLayout& layout, std::span<const engine::Query> queries,
                   AnswerHead head, std::string_view floats, std::span<engine::Evaluation> evaluations);

}  // namespace plypipe::outside
