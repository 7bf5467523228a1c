#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "io/file.hpp"

namespace plypipe::inline io {

// One run of DuckDB's own program, which does all our work with Parquet. It is given its files as
// descriptors, and can reach no others, no network, no extension and none of the user's settings.
class DuckDb {
 public:
  enum class Direction { Reads, Writes };  // Our file.

  // For `sql`, /dev/stdin is `file` and /dev/stdout our pipe, or the reverse. `name` is the file's, for
  // messages. Throws Error, which says how to get the program.
  DuckDb(Direction direction, int file, std::string name, const std::string& sql);
  DuckDb(const DuckDb&) = delete;
  DuckDb& operator=(const DuckDb&) = delete;
  ~DuckDb();

  // These throw Error with the program's own message if it fails.
  std::size_t read(std::span<char> buffer);  // 0 at the end.
  void write(std::string_view bytes);
  void finish();

  static std::string program(const std::string& name);  // Throws as the constructor does.

 private:
  std::string name_;
  NamelessFile messages_;
  pid_t child_ = -1;
  int pipe_ = -1;
};

std::string sql_text(std::string_view text);  // With its quotes.

}  // namespace plypipe::inline io
