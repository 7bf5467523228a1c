#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace plypipe::inline io {

class Compressor;
class Draft;

// Where a tool's data goes. A regular file is written beside its target and renamed when finished, so it is
// whole or absent, after a failure or a signal too. A name such as x.zst or x.gz is compressed, and a table
// named x.parquet is converted.
class Output {
 public:
  enum class Content {
    Text,
    Binary,
    Live,  // Text that is under its own name from the start, for `tail -f`, unless it is compressed.
  };

  // When a finished file takes its place.
  enum class Appears {
    WithTheOthers,  // See RunOutputs.
    Now,
  };

  // An empty path or "-" is stdout. Throws UsageError rather than send binary data to a terminal.
  explicit Output(const std::string& path, Content content = Content::Text);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  // These throw Error when the disk is full, and OutputClosed when the reader of stdout has gone.
  void write(std::string_view bytes);
  void flush();  // Hands buffered data on now, for the sake of a reader that waits.
  void finish(Appears appears = Appears::WithTheOthers);

  // Has data dropped in place of OutputClosed, for a tool that has other files to complete.
  void outlast_reader() { outlasts_reader_ = true; }

  // Whether this is an uncompressed regular file, whose first bytes can be written again at the end.
  bool can_rewrite_start() const;
  void rewrite_start(std::string_view bytes);

 private:
  void open_file(bool in_place);
  void send(std::string_view bytes) const;

  std::string name_;
  std::unique_ptr<Draft> draft_;  // Null for stdout, devices and pipes, and once finished.
  int fd_ = -1;
  bool owns_fd_ = false, outlasts_reader_ = false;
  std::string buffer_;
  std::unique_ptr<Compressor> compressor_;
};

// Writes a whole file in that way.
void write_file(const std::string& path, std::string_view bytes,
                Output::Content content = Output::Content::Text);

// Throws what opening an Output would, so that a bad path shows before the work and not after it.
void require_writable(const std::string& path, Output::Content content = Output::Content::Text);

// Puts the files that this run has finished in their places, for work that needs them there. Throws Error.
void publish_outputs();

// Says that something which was read will not be written, as in "a game was skipped", so that no output
// replaces an input. Cheap, and safe on any thread.
void note_loss(std::string_view what);

}  // namespace plypipe::inline io
