#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "io/source.hpp"

namespace plypipe::inline io {

// Where zstd's frames begin and end, found without unpacking them.

bool starts_zstd_frame(std::string_view start);  // A skippable one too.

// pzstd, with which Lichess packs its dumps, puts a skippable frame of this size before each of the others.
inline constexpr std::size_t kPzstdHeaderSize = 12;
bool starts_pzstd_header(std::string_view start);

// The size of the frame that comes next, with any header of pzstd, by peeking. Nothing if it is damaged, cut
// off or larger than `most`, or if it has yet to arrive and the caller will not wait.
enum class Patience { Waits, None };
std::optional<std::size_t> size_of_next_frame(Input& input, std::size_t most, Patience patience);

}  // namespace plypipe::inline io
