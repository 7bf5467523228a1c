#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/log.hpp"
#include "base/range.hpp"
#include "io/archive.hpp"
#include "io/output.hpp"
#include "io/source.hpp"

namespace plypipe::inline io {

// Opens a file, or stdin for "-", and undoes any compression, recognised by content. The files of an archive
// follow each other.
Input open_input(const std::string& path, const Log& log);

// The same for a reader that takes the files of an archive one by one.
Members open_members(const std::string& path, const Log& log);
std::optional<Input> next_member(Members& members);

struct ByteRange {
  std::uint64_t begin, end;
};
Input open_bytes(const std::string& path, ByteRange range);  // Of a regular file, as they are.

// As open_input, for text, which also loses its byte order mark and is converted if it is UTF-16.
Input open_text(const std::string& path, const Log& log);

// How a tool reads its records, and what it does about bad ones.
struct InputOptions {
  std::vector<std::string> paths;  // "-" is stdin, and so is an empty list.
  unsigned threads = 1;
  bool strict = false;
  bool allow_truncated = false;
  std::vector<std::pair<std::string, std::string>> fields;  // Of --field: a name, and its column.
  Shard part;                                               // Of the bytes of all files together.
  std::string language;  // Of the piece letters; empty to find it from each game.

  std::shared_ptr<Output> rejects;  // For the text of bad records. Whoever opened it finishes it.
};

// The first bytes of the tensor stream and of the sample stream.
inline constexpr std::string_view kTensorMagic = "\x89PLYTENS", kSampleMagic = "\x89PLYSAMP";

enum class StreamKind {
  Empty,
  Text,  // Text of no kind below. Games are text, and so are tokens and FENs.
  Games,
  Tensors,
  Npy,
  Samples,
  Model,
  Binary,
};

// Judges by the first bytes, without using them up.
StreamKind sniff_kind(Input& input);

// Throws an Error that says what the input is, and which tool is missing from the pipe or one too many.
[[noreturn]] void throw_wrong_kind(Input& input, StreamKind found, StreamKind wanted);

}  // namespace plypipe::inline io
