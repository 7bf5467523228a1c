#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"
#include "formats/builder.hpp"
#include "formats/format.hpp"

namespace plypipe::inline formats {

struct PgnToken {
  enum class Kind {
    End,
    LineEnd,
    Tag,  // Only its opening bracket, which is not used up.
    Comment,
    UnclosedComment,
    Open,
    Close,
    Number,
    Result,
    Mark,     // A NAG or a sign such as +- or e.p.
    Novelty,  // "N", which is also how half a knight move looks.
    Word,     // What must be a move.
  };

  Kind kind = Kind::End;
  const char* begin = nullptr;
  std::string_view text;  // Words come in plain ASCII. Valid until the next token.
  Result result = Result::Unknown;
};

constexpr bool is_tag_name_character(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; }

// Whether padded text begins like `[Name "`.
bool starts_quoted_tag(const char* text);

// Cuts padded PGN into tokens, dropping white space, % lines and commas.
class PgnLexer {
 public:
  PgnLexer(std::string_view text, TextEnd text_end)
      : begin_(text.data()), end_(text.data() + text.size()), at_(begin_), text_end_(text_end) {}

  PgnToken next();

  const char* at() const { return at_; }
  const char* end() const { return end_; }
  void move_to(const char* place) { at_ = place; }
  // Whether a comment or a variation was met whose extent depends on text yet to be read.
  bool starved() const { return starved_; }
  void starve() { starved_ = starved_ || text_end_ == TextEnd::More; }

 private:
  PgnToken take(PgnToken::Kind kind, const char* stop);
  const char* line_end(const char* from) const;
  bool is_cut_at(const char* place) const;
  const char* word_end(const char* from) const;
  PgnToken brace_comment();
  PgnToken bracket();
  PgnToken numeral();
  PgnToken word();

  const char* begin_;
  const char* end_;
  const char* at_;
  TextEnd text_end_;
  bool starved_ = false;
  std::string plain_;
};

// A comment this short is taken at its word, without a search for a game that began inside it.
inline constexpr std::ptrdiff_t kShortComment = 48;

struct PgnTag {
  TagKey key{};
  std::string_view name, value;
  const char* end = nullptr;
  bool whole = true;
};

// Reads the tag whose bracket is at `at`, in padded text. Forgives bare quotes and backslashes in the
// value, and missing or curly quotes around it. A value that had escapes lives in `storage`.
void read_tag(const char* at, const char* text_end, std::string& storage, PgnTag& tag);

}  // namespace plypipe::inline formats
