#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "games/format.hpp"

namespace plypipe {

// A piece of one file that holds whole records, and so can be parsed on its own.
struct Chunk {
  enum class Holds { Records, StartOfLargeRecord, MoreOfLargeRecord };

  struct File {
    std::string name;
    std::unique_ptr<Format> format;  // Null if the file failed before it showed one.
  };

  std::string_view text() const { return {buffer.data(), size}; }  // Padded.

  std::shared_ptr<const File> file;
  std::string buffer;
  std::size_t size = 0;
  Holds holds = Holds::Records;
  std::exception_ptr failure;  // Why the file ends after this text.
  std::optional<double> share_read;
};

// Opens the files in turn and cuts them into chunks.
class ChunkStream {
 public:
  // Small enough to stay in a core's cache between being read and being parsed.
  static constexpr std::size_t kUsualSize = std::size_t{256} << 10;

  ChunkStream(std::vector<std::string> paths, const Log& log);
  ChunkStream(Input stream, const Log& log);

  bool next(Chunk& chunk);  // False at the end. Throws Error if a file cannot be opened or is not games.
  void stop() { stopped_ = true; }  // From any thread: ends a `next` that waits on a slow pipe.

 private:
  bool open_next_file();
  bool read_more(Chunk& chunk, std::size_t wanted);
  std::size_t cut_records(Chunk& chunk);
  std::size_t cut_large_record(Chunk& chunk);

  const Log& log_;
  std::vector<std::string> paths_;
  std::size_t opened_ = 0;
  std::optional<Input> unopened_, input_;
  std::shared_ptr<const Chunk::File> file_;
  std::exception_ptr failure_;
  std::string carried_;               // Read, but after the last cut.
  std::optional<char> restart_mark_;  // Set while inside a large record.
  std::atomic<bool> stopped_ = false;
};

}  // namespace plypipe
