#pragma once

#include <string_view>

#include "io/source.hpp"

namespace plypipe::inline io {

// The first bytes of the tensor stream.
inline constexpr std::string_view kTensorMagic = "\x89PLYTENS";

enum class StreamKind {
  Empty,
  Text,  // Text of no kind below. Games are text, and so are tokens and FENs.
  Games,
  Tensors,
  Npy,
  Model,
  Binary,
};

// Judges by the first bytes, without using them up.
StreamKind sniff_kind(Input& input);

// Throws an Error that says what the input is, and which tool is missing from the pipe or one too many.
[[noreturn]] void throw_wrong_kind(const Input& input, StreamKind found, StreamKind wanted);

}  // namespace plypipe::inline io
