#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "base/text.hpp"
#include "formats/format.hpp"
#include "io/input.hpp"
#include "io/part.hpp"
#include "io/rejects.hpp"

namespace plypipe::inline formats {

// A piece of one file that holds whole records, and so can be parsed on its own.
struct Chunk {
  enum class Holds { Records, StartOfLargeRecord, MoreOfLargeRecord };

  struct File {
    std::string name;
    std::unique_ptr<Format> format;  // Null if the file failed before it showed one.
    std::optional<FileShare> share;  // If its records are dealt out among parts.
    bool goes_on = false;            // In the next part.
  };

  std::string_view text() const { return {buffer.data(), size}; }  // Padded.

  std::shared_ptr<const File> file;
  std::string buffer;
  std::shared_ptr<char>
      loan;  // If set, the parser has yet to copy the text from here, so that no thread waits for that.

  std::size_t size = 0;
  Holds holds = Holds::Records;
  bool ends_file = false;
  std::exception_ptr failure;  // Why the file ends after this text.
  std::optional<double> share_read;
};

// Opens the files in turn and cuts them into chunks.
class ChunkStream {
 public:
  // Small enough to stay in a core's cache between being read and being parsed.
  static constexpr std::size_t kUsualSize = std::size_t{256} << 10;

  ChunkStream(const InputOptions& input, const Log& log);
  ChunkStream(Input stream, const InputOptions& input, const Log& log);  // In place of `input.paths`.

  bool next(Chunk& chunk);  // False at the end. Throws Error if a file cannot be opened or is not games.
  void stop() { stopped_ = true; }  // From any thread: ends a `next` that waits on a slow pipe.

 private:
  bool open_next_file();
  std::optional<Input> next_input();
  std::unique_ptr<Format> format_of_member();
  bool read_more(Chunk& chunk, std::size_t wanted);
  bool borrow_records(Chunk& chunk);
  void read_records(Chunk& chunk);
  void keep_to_share(Chunk::File& file);
  std::size_t cut_records(Chunk& chunk);
  std::size_t cut_large_record(Chunk& chunk);

  const Log& log_;
  std::vector<std::string> paths_;
  FieldNames names_;
  Shard part_;
  std::vector<FileShare> shares_;  // One a path, or none.

  std::optional<Members> members_;
  std::size_t members_read_ = 0;
  SkippedMembers skipped_;
  std::size_t opened_ = 0;
  std::optional<Input> unopened_, input_;
  std::shared_ptr<const Chunk::File> file_;
  std::exception_ptr failure_;
  std::string carried_;               // Read, but after the last cut.
  std::optional<char> restart_mark_;  // Set while inside a large record.
  std::atomic<bool> stopped_ = false;
};

struct Reject {
  Flaw flaw;
  std::string_view text;       // Within the chunk.
  std::uint64_t lines_before;  // These three count from the start of the chunk.
  std::uint64_t records_before;
  std::size_t accepted_before;
};

// A chunk, and what became of its records.
struct ParsedChunk {
  Chunk chunk;
  std::uint64_t lines = 0;
  std::uint64_t records = 0;
  std::size_t accepted = 0;
  std::vector<Reject> rejects;
  CutEvidence evidence;
  ColumnsSeen columns;
  std::vector<std::string_view> doubts;
  Reject last_if_cut;  // The last record, as it is reported if it proves to be cut off.
};

// Parses chunks. Each thread needs its own.
class ChunkParser : private GameSink {
 public:
  using Admit = std::function<bool(const Game&)>;
  using Accept = std::function<void(const Game&)>;

  ChunkParser(GameDetail detail, Admit admit, std::string_view language = {})
      : builder_(detail, find_name<Language>(kLanguageNames, language)), admit_(std::move(admit)) {}

  void parse(ParsedChunk& parsed, const Accept& accept);

 private:
  GameBuilder& builder() override { return builder_; }
  bool admit(bool judge_later) override;
  bool dropped() const override { return dropped_; }
  void end_record(std::string_view text) override;
  ColumnsSeen& columns_seen() override { return parsed_->columns; }
  void count_lines_up_to(const char* place);

  GameBuilder builder_;
  Admit admit_;
  ParsedChunk* parsed_ = nullptr;
  const Accept* accept_ = nullptr;
  const char* counted_ = nullptr;
  bool dropped_ = false;
  bool judge_later_ = false;
};

}  // namespace plypipe::inline formats
