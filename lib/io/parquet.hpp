#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/seekable.hpp"
#include "io/source.hpp"

namespace plypipe::inline io {

inline constexpr std::string_view kParquetMagic = "PAR1";
inline constexpr std::string_view kParquetGamesKey =
    "plypipe.games";  // In the metadata of our files of games.

// A Parquet file as the TSV of its table. A list of words is spelled with spaces, anything else that is
// nested as JSON, and a time in UTC.
class ParquetFile : public std::enable_shared_from_this<ParquetFile> {
 public:
  ParquetFile(Input input, const std::string& path);  // As for Seekable. Throws Error.

  Input table() const;  // With its header.
  Input rows(std::uint64_t begin, std::uint64_t end) const;

  std::uint64_t row_count() const { return groups_.back().row; }
  // The first row of the first row group that begins at or after this share of the data.
  std::uint64_t row_group_after(double share) const;

 private:
  class Query;
  struct RowGroup {
    std::uint64_t row, byte;  // How many come before it.
  };

  std::string name_;
  Seekable file_;
  std::string header_, selection_;
  std::vector<RowGroup> groups_{{0, 0}};  // And the end.
};

}  // namespace plypipe::inline io
