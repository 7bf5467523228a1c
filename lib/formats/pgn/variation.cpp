#include "formats/pgn/variation.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/error.hpp"
#include "formats/notes.hpp"
#include "formats/pgn/lexer.hpp"
#include "formats/pgn/movetext.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline formats {
namespace {

class VariationParser {
 public:
  VariationParser(std::string_view padded, Language language)
      : lexer_(padded, TextEnd::Whole), language_(language) {}

  // Uses up the closing parenthesis.
  Variation read(Position position, int depth) {
    const char* const begin = lexer_.at();
    Variation line;
    Position before = position;
    for (Kind last = Kind::End;;) {
      const PgnToken token = next(depth);
      const std::string_view written(token.begin, lexer_.at());
      const std::size_t plies = line.moves.size();
      if (token.kind == Kind::Close && plies > 0) return line;
      if (token.kind == Kind::Comment) {
        add_comment_to(line.notes, plies, words_of_comment(written));
      } else if (token.kind == Kind::Mark ||
                 (token.kind == Kind::Novelty && plies > 0 && last != Kind::Number)) {
        add_signs_to(line.notes, plies, written);
      } else if (token.kind == Kind::Open && plies > 0) {
        Variation inner = read(before, depth + 1);
        note_at(line.notes, plies - 1).variations.push_back(std::move(inner));
      } else if (const Move move = token.kind == Kind::Word ? move_of(token.text, position) : Move{}) {
        before = position;
        position.play(line.moves.emplace_back(move));
        add_signs_to(line.notes, plies + 1, written);
      } else if (token.kind != Kind::Number && token.kind != Kind::LineEnd) {
        lexer_.move_to(begin);
        return {.text = read_as_text(depth)};
      }
      last = token.kind;
    }
  }

  bool at_end() const { return lexer_.at() == lexer_.end(); }

 private:
  using Kind = PgnToken::Kind;

  PgnToken next(int depth) {
    const PgnToken token = lexer_.next();
    if (token.kind == Kind::End || token.kind == Kind::Tag || token.kind == Kind::UnclosedComment)
      throw Error("a variation is never closed");
    if (depth > kDeepestVariation)
      throw Error(fmt::format("over the limit of {} nested variations", kDeepestVariation));
    return token;
  }

  Move move_of(std::string_view word, const Position& position) const {
    const auto english = language_ == Language::English ? std::nullopt : in_english(word, language_);
    return find_move(position, english ? *english : word);
  }

  // On one line, but for its comments.
  std::string read_as_text(int depth) {
    std::string text;
    for (int open = 0;;) {
      const char* const gap = lexer_.at();
      const PgnToken token = next(depth + open);
      append_utf8(text, {gap, token.begin});
      open += int{token.kind == Kind::Open} - int{token.kind == Kind::Close};
      if (open < 0) break;
      if (token.kind == Kind::Comment) {
        text += braced(words_of_comment(token.text));
      } else if (token.kind != Kind::LineEnd) {
        append_utf8(text, {token.begin, lexer_.at()});
      } else if (!text.ends_with(' ') && !text.ends_with('\n')) {
        text += ' ';
      }
    }
    text.erase(text.find_last_not_of(" \t") + 1);  // A last line end belongs to a comment.
    return text.erase(0, text.find_first_not_of(" \t"));
  }

  PgnLexer lexer_;
  Language language_;
};

}  // namespace

Variation parse_variation(std::string_view movetext, const Position& start, Language language) {
  std::string storage;
  VariationParser parser(padded_copy(fmt::format(" {}\n)", movetext), storage), language);
  Variation variation = parser.read(start, 1);
  if (!parser.at_end()) throw Error("a ')' closes no variation");
  return variation;
}

}  // namespace plypipe::inline formats
