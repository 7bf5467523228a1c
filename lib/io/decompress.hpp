#pragma once

#include "io/source.hpp"

namespace plypipe::inline io {

enum class Lookahead { Frames, None };  // None suits a reader that wants only the start.

inline constexpr std::size_t kTarBlock = 512, kTarRecord = 20 * kTarBlock;

// Whether the rest of a file, from that offset on, is the zeros with which tar fills its last record. It does
// so on a pipe, even after compressing.
bool is_tar_padding(std::string_view rest, std::uint64_t offset);

// Undoes zstd, gzip, bzip2 or xz compression, recognised by content. Other input passes as it is.
Input decompressed(Input input, Lookahead lookahead = Lookahead::Frames);

}  // namespace plypipe::inline io
