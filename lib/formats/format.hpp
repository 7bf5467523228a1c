#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/builder.hpp"
#include "formats/fields.hpp"
#include "io/source.hpp"

namespace plypipe::inline formats {

// What the rows of a table have shown, for a warning that its results or ratings were not found.
struct ColumnsSeen {
  bool results = false, ratings = false, unknown_like_rating = false;
  std::vector<std::string> unknown;
};

// Takes the games that a format finds. For each record the format resets the builder, fills in the
// tags, asks `admit`, reads the moves if the answer is yes, and calls `end_record` in any case.
class GameSink {
 public:
  virtual ~GameSink() = default;

  virtual GameBuilder& builder() = 0;
  // Yes begins the moves. With `judge_later` the answer is yes, and the game is judged when whole.
  virtual bool admit(bool judge_later = false) = 0;
  virtual bool dropped() const = 0;  // Whether `admit` said no to a game without a flaw.
  virtual void end_record(std::string_view text) = 0;
  virtual ColumnsSeen& columns_seen() = 0;
};

// What follows a piece of text.
enum class TextEnd {
  Whole,   // A record boundary, or the end of the file.
  More,    // Text that has yet to be read.
  CutOff,  // The rest of a damaged stream is lost, so the last record must prove that it is whole.
};

// What a piece of text shows of whether its file is whole.
struct CutEvidence {
  enum class Last {
    Ended,
    Unended,    // It lacks an ending, which means a cut if the file has other records and all have one.
    MidLine,    // The same, but it needs no other records to show that.
    Unfinished  // It is half a record.
  };

  Last last = Last::Ended;    // Of the last record.
  std::uint64_t unended = 0;  // Records without an ending, such as a result, the last one among them.
  int open_arrays = 0;        // Opened, less those closed.
};

// One input format. All text is padded (see scan.hpp) and begins at a record boundary.
class Format {
 public:
  explicit Format(FieldNames field_names = {}) : names(std::move(field_names)) {}
  virtual ~Format() = default;

  // The last place known to be a record boundary whatever text follows, or 0. Threads parse the pieces
  // between such places on their own, so the games must come out the same wherever the cuts fall.
  virtual std::size_t last_boundary(std::string_view text) const = 0;
  virtual CutEvidence parse(std::string_view text, TextEnd end, GameSink& sink) const = 0;

  // The first place that is a record boundary whatever text came before, or npos. The text need not be
  // padded.
  virtual std::size_t first_sure_boundary(std::string_view /*text*/) const { return std::string_view::npos; }
  // What to look for, just after a line end, to find the record after one too large to scan.
  // Zero means any line.
  virtual char restart_mark(std::string_view /*large_record*/) const { return '\0'; }
  // The header that rejected records need in order to be read again.
  virtual std::string_view header() const { return {}; }
  virtual std::uint64_t header_lines() const { return 0; }
  virtual bool is_text() const { return true; }             // Or else it has no lines.
  virtual std::string_view noun() const { return "game"; }  // For a record, in messages.

  FieldNames names;
  std::vector<std::string> doubts;  // What to tell the user of how the file is read.
};

// Recognises the format by content, and uses up a header if it has one. Null for input that is empty or
// all white space. Throws Error for input that cannot be games.
std::unique_ptr<Format> detect_format(Input& input, const FieldNames& names);

bool starts_with_position(std::string_view text);  // After any blank lines and comments.

std::unique_ptr<Format> pgn_format(const FieldNames& names);  // Also for text with one game a line.
std::unique_ptr<Format> json_format(Input& input, const FieldNames& names);
std::unique_ptr<Format> epd_format(Input& input,
                                   const FieldNames& names);  // Also for lines that begin with a FEN.
std::unique_ptr<Format> plain_format();
// Null unless `start`, the first bytes of the input, holds the header of a table of games.
std::unique_ptr<Format> csv_format(Input& input, std::string_view start, const FieldNames& names);

}  // namespace plypipe::inline formats
