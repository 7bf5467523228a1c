#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"

namespace plypipe::inline io {

// Reading only a part of a file, so that N jobs together cost one pass.

// A file's bytes that fall to one part, when all files are laid end to end and cut evenly.
struct FileShare {
  ByteRange range;
  std::uint64_t size;

  bool is_empty() const { return range.begin == range.end; }
  bool is_whole() const { return range.end - range.begin == size; }
  // For a file that cannot be entered in the middle, whose records are dealt out by their hashes.
  bool holds(std::uint64_t hash) const { return hash % size >= range.begin && hash % size < range.end; }
};
std::vector<FileShare> shares_of(const std::vector<std::string>& paths,
                                 Shard part);  // Throws Error for a pipe.

// Where the first record begins that is sure to be one whatever came before the text, or npos.
using FindRecord = std::function<std::size_t(std::string_view text)>;

// Whether it is plain text or many frames of zstd, and shows such a record early.
bool can_be_entered(const std::string& path, const FindRecord& find);
// The text from the first such record after one end of the share to that after the other.
Input open_share(const std::string& path, FileShare share, const FindRecord& find);

// The last place known to be a record boundary in text that begins with a row, or 0.
using LastBoundary = std::function<std::size_t(std::string_view text)>;

// The same for Parquet, which is entered at its row groups. Nothing for any other file.
std::optional<Input> open_row_groups(const std::string& path, FileShare share,
                                     const LastBoundary& last_boundary);

}  // namespace plypipe::inline io
