#include "formats/pgn/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/format.hpp"
#include "formats/pgn/lexer.hpp"
#include "formats/pgn/shortcuts.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

// For a game that has no result after its moves.
CutEvidence::Last evidence_in(const PgnParser& parser, GameBuilder& builder) {
  using enum CutEvidence::Last;
  const bool mid_line = !is_line_end(parser.game_text().back());
  if (const auto& flaw = builder.flaw())
    if (flaw->fault == Fault::CutOff || (flaw->fault == Fault::UnreadableMove && mid_line &&
                                         parser.game_text().ends_with(builder.bad_word())))
      return Unfinished;
  if (!builder.flaw() && !builder.game().moves.empty() && !has_legal_move(builder.position())) return Ended;
  if (!parser.has_tags()) return mid_line ? Unended : Ended;
  return mid_line && builder.game().result != Result::Unknown ? MidLine : Unended;
}

class PgnFormat : public Format {
 public:
  using Format::Format;

  std::size_t last_boundary(std::string_view text) const override {
    if (const std::size_t plain = last_plain_boundary(text)) return plain;

    // That a game starts somewhere is certain once its first line, or a good part of it, is there.
    constexpr std::size_t kEnoughOfALine = 1024;
    const std::size_t certain =
        std::max(text.find_last_of("\r\n") + 1, text.size() - std::min(text.size(), kEnoughOfALine));
    std::size_t boundary = 0, previous = 0;
    for (PgnParser parser(text, TextEnd::More); parser.find_game() && !parser.starved();) {
      if (parser.game_text().data() >= text.data() + certain) break;
      const std::size_t start = parser.preamble() - text.data();
      // A chunk that ended inside a bracket would seem to be cut off in a tag.
      const std::string_view before = text.substr(previous, start - previous);
      const std::size_t last = before.find_last_of("[]\r\n");
      if (last == std::string_view::npos || before[last] != '[') boundary = start;
      previous = start;
      parser.read_tags(nullptr);
      parser.read_moves(nullptr);
    }
    return boundary;
  }

  CutEvidence parse(std::string_view text, TextEnd end, GameSink& sink) const override {
    CutEvidence evidence;
    GameBuilder& builder = sink.builder();
    for (PgnParser parser(text, end); parser.find_game();) {
      builder.reset();
      parser.read_tags(&builder);
      // Only its moves can show that text without tags is a game at all.
      parser.read_moves(sink.admit(!parser.has_tags()) ? &builder : nullptr);
      evidence.last = parser.has_result() ? CutEvidence::Last::Ended : evidence_in(parser, builder);
      evidence.unended += parser.has_result() ? 0 : 1;
      sink.end_record(parser.game_text());
    }
    return evidence;
  }

  std::size_t first_sure_boundary(std::string_view text) const override {
    for (std::size_t at = 0; (at = text.find("\n[Event \"", at)) != std::string_view::npos;) {
      std::string_view before = text.substr(0, ++at);
      while (!before.empty() && is_space(before.back())) before.remove_suffix(1);
      for (const std::string_view result : {"1-0", "0-1", "1/2-1/2", "*"})
        if (before.ends_with(result)) return at;
    }
    return std::string_view::npos;
  }

  char restart_mark(std::string_view large_record) const override {
    return trim(large_record).starts_with('[') ? '[' : '\0';
  }
};

}  // namespace

using Kind = PgnToken::Kind;

struct PgnParser::MoveState {
  GameBuilder* builder;  // Null when skipping, and from the first flaw on.
  bool by_lines;         // Without tags, a line end may end the game.
  int depth = 0;
  const char* variation = nullptr;  // Just after the outermost parenthesis.
  bool variation_closes = false;    // Known to, on a later line.
  Kind last = Kind::End;            // Of the main line's last number, move, result or novelty sign.
  bool numbered = false;
  bool has_moves = false;

  void fail(Fault fault, std::string cause) {
    if (builder != nullptr) std::exchange(builder, nullptr)->fail(fault, std::move(cause));
  }
};

namespace {

// Chess-GPT's transcripts begin each game with a semicolon.
bool is_transcript(const PgnToken& comment) { return comment.text.starts_with(";1."); }

bool is_json(const PgnToken& comment) {
  return comment.text.starts_with("{\"") && comment.text.find("\":") != std::string_view::npos;
}

// By the comment before the result.
std::optional<Ending> ending_told(std::string_view movetext) {
  movetext = movetext.substr(0, movetext.find_last_not_of("012/-* \t\r\n") + 1);
  const std::size_t open = movetext.ends_with('}') ? movetext.rfind('{') : std::string_view::npos;
  return open == std::string_view::npos ? std::nullopt : ending_in_comment(movetext.substr(open));
}

// The next token on this line that is more than an annotation.
PgnToken next_of_substance(PgnLexer& lexer) {
  for (;;)
    if (PgnToken token = lexer.next(); token.kind != Kind::Comment && token.kind != Kind::Mark) return token;
}

}  // namespace

bool PgnParser::find_game() {
  tag_keys_.clear();
  remarks_.clear();
  has_result_ = double_forfeit_ = false;
  tag_filter_ = 0;
  for (;;) {
    const char* at = lexer_.at();
    while (is_line_end(*at)) ++at;
    lexer_.move_to(game_start_ = at);
    if (*at == '[' && is_letter(at[1])) return true;

    const PgnToken token = lexer_.next();
    if (token.kind == Kind::End) return false;
    if (token.kind == Kind::Comment && is_transcript(token)) {
      lexer_.move_to(token.begin + 1);
      game_start_ = token.begin;
      return true;
    }
    const bool filler = token.kind == Kind::LineEnd || token.kind == Kind::Mark ||
                        (token.kind == Kind::Comment && !is_json(token));
    if (filler && token.kind == Kind::Comment) remarks_.push_back(token.text);
    if (filler) continue;
    lexer_.move_to(game_start_ = token.begin);
    return true;
  }
}

// Moves on to the next tag, past any comments, or stays if there is none.
bool PgnParser::find_tag() {
  const char* at = lexer_.at();
  while (is_line_end(*at)) ++at;
  lexer_.move_to(at);
  if (*at == '[' && is_letter(at[1])) [[likely]]
    return true;
  if (!is_digit(*at)) {
    PgnToken token = lexer_.next();
    const std::size_t known = remarks_.size();
    for (; token.kind == Kind::LineEnd || (token.kind == Kind::Comment && token.begin != game_start_);
         token = lexer_.next())
      if (token.kind == Kind::Comment) remarks_.push_back(token.text);
    if (*token.begin == '[' && token.kind != Kind::Comment) {
      lexer_.move_to(token.begin);
      return true;
    }
    remarks_.resize(known);
  }
  lexer_.move_to(at);
  return false;
}

bool PgnParser::is_repeated(TagKey key) {
  const std::uint64_t bit = filter_bit(key);
  if ((tag_filter_ & bit) != 0 && std::find(tag_keys_.begin(), tag_keys_.end(), key) != tag_keys_.end())
    return true;
  tag_filter_ |= bit;
  if (tag_keys_.size() <= kMostTags) tag_keys_.push_back(key);
  return false;
}

// Some programs write a tag twice, so a repeated one needs more evidence: it is the first again, or a blank
// line comes before it.
bool PgnParser::begins_new_header(TagKey key, std::string_view text, std::string_view previous) const {
  const std::string_view gap(previous.end(), text.begin());
  const bool after_blank_line = std::max(std::ranges::count(gap, '\n'), std::ranges::count(gap, '\r')) > 1;
  return after_blank_line || (key == tag_keys_.front() && text != previous) || tag_keys_.size() > kMostTags;
}

[[gnu::flatten]] void PgnParser::read_tags(GameBuilder* builder) {
  for (std::string_view previous; find_tag();) {
    PgnTag tag;
    read_tag(lexer_.at(), lexer_.end(), tag_storage_, tag);
    const std::string_view text(lexer_.at(), tag.end);
    if (is_repeated(tag.key) && begins_new_header(tag.key, text, previous)) return;
    previous = text;
    if (tag.key == tag_key("Result")) double_forfeit_ = tag.value == "0-0";
    if (builder != nullptr && tag.whole) builder->set_tag(tag.key, tag.name, tag.value);
    if (builder != nullptr && !tag.whole)
      builder->fail(tag.end == lexer_.end() ? Fault::CutOff : Fault::Malformed,
                    "unfinished tag " + excerpt({lexer_.at(), tag.end}));
    if (builder != nullptr && tag_keys_.size() > kMostTags) builder->fail_for_too_many_tags();
    lexer_.move_to(tag.end);
  }
}

void PgnParser::read_moves(GameBuilder* builder) {
  const char* start = lexer_.at();
  const bool was_sound = builder != nullptr && !builder->flaw();
  read_moves_once(builder);
  if (was_sound) {
    const auto has_bad_move = [builder] {
      return builder->flaw() && builder->flaw()->fault <= Fault::UnreadableMove;
    };
    if ((has_bad_move() || (builder->met_pawn_letter() && !builder->flaw())) && builder->may_try_languages())
      try_other_languages(start, *builder);
    const bool may_be_forfeit = has_bad_move() && moves_after_flaw_ == 0;
    const auto told =
        may_be_forfeit || builder->lacks_ending() ? ending_told({start, lexer_.at()}) : std::nullopt;
    if (may_be_forfeit)
      builder->forgive_forfeit(told, last_result_ != Result::Unknown ? last_result_ : builder->game().result);
    if (told && builder->lacks_ending()) builder->set_ending(*told);
  }
  if (has_result_) read_closing_remarks(builder);
}

// Comments after the result are this game's if they begin on its line, or if no game follows.
void PgnParser::read_closing_remarks(GameBuilder* builder) {
  const char* next = lexer_.at();
  while (is_line_end(*next)) ++next;
  if (*next == '[' && is_letter(next[1])) [[likely]]
    return;
  const char* end = lexer_.at();
  std::vector<std::string_view> comments;
  std::size_t own = 0;
  PgnToken token = lexer_.next();
  for (bool on_its_line = true;; token = lexer_.next()) {
    if (token.kind == Kind::LineEnd) {
      on_its_line = false;
    } else if (token.kind == Kind::Comment && !is_transcript(token) && !is_json(token)) {
      comments.push_back(token.text);
      if (on_its_line) own = comments.size();
    } else if (token.kind != Kind::Mark) {
      break;
    }
  }
  if (token.kind != Kind::End) comments.resize(own);
  lexer_.move_to(comments.empty() ? end : comments.back().end());
  if (builder == nullptr) return;
  for (const std::string_view comment : comments) builder->add_remark(comment);
}

// Languages that share their letters give the same moves, and count as one.
void PgnParser::try_other_languages(const char* start, GameBuilder& builder) {
  const auto reads_in = [&](Language language) {
    builder.restart_moves(language);
    lexer_.move_to(start);
    read_moves_once(&builder);
    return !builder.flaw() && builder.met_foreign_move();
  };
  std::optional<Language> found = builder.flaw() ? std::nullopt : std::optional(Language::English);
  std::vector<Move> moves = builder.game().moves;
  for (const Language language : {Language::German, Language::French, Language::Spanish, Language::Dutch}) {
    if (!reads_in(language)) continue;
    if (found && moves != builder.game().moves)
      return builder.fail(Fault::AmbiguousMove,
                          "the moves read in several languages; choose one with --language");
    found = language;
    moves = builder.game().moves;
  }
  reads_in(found.value_or(Language::English));
}

void PgnParser::read_moves_once(GameBuilder* builder) {
  moves_after_flaw_ = 0;
  last_result_ = Result::Unknown;
  if (const char* at = lexer_.at(); builder != nullptr && (at[0] != '1' || at[1] != '.')) [[unlikely]] {
    at = skip_blanks(at);
    const char* stop = std::find_if_not(at, lexer_.end(), is_digit);
    if (*stop == '.' && !is_digit(stop[1])) builder->check_first_number({at, stop});
  }
  MoveState state{builder != nullptr && !builder->flaw() ? builder : nullptr, !has_tags() && !only_game_};
  if (state.builder != nullptr)
    for (const std::string_view comment : remarks_) builder->add_remark(comment);
  if (has_tags() && *lexer_.at() == '[' && lexer_.at()[1] != '%' && lexer_.at()[1] != '#')
    return;  // A repeated tag.
  if (state.builder == nullptr && has_tags())
    if (const char* result = find_plain_result(lexer_.at(), lexer_.end())) {
      lexer_.move_to(result + plain_result_size(result));
      has_result_ = true;
      return;
    }
  while (!take_shortcut(state) && read_token(lexer_.next(), state)) {
  }
}

// True if that finished the game.
bool PgnParser::take_shortcut(MoveState& state) {
  // In a game without tags, the first word must show whether the moves are numbered.
  if (state.builder == nullptr || state.depth > 0 || (state.by_lines && !state.has_moves)) return false;
  if (double_forfeit_ || state.builder->language() != Language::English) return false;
  Game& game = state.builder->game();
  const std::size_t plies = game.moves.size();
  const char* at = play_plain_moves(lexer_.at(), lexer_.end(), *state.builder, state.by_lines);
  if (game.moves.size() > plies) {
    state.last = Kind::Word;
    state.has_moves = true;
  }
  const std::size_t size = plain_result_size(at);
  lexer_.move_to(at + size);
  if (size > 1) game.result = *parse_result({at, size});
  has_result_ = has_result_ || size > 0;
  return size > 0;
}

// False if the game ends here.
bool PgnParser::read_token(const PgnToken& token, MoveState& state) {
  switch (token.kind) {
    case Kind::End:
    case Kind::Tag:
      if (state.depth > 0) state.fail(Fault::CutOff, "a variation is never closed");
      if (state.last == Kind::Novelty) state.fail(Fault::CutOff, "the game ends in half a move");
      if (token.kind == Kind::End && text_end_ == TextEnd::CutOff)
        state.fail(Fault::CutOff, "the game is cut off");
      return false;
    case Kind::UnclosedComment: state.fail(Fault::CutOff, "a comment is never closed"); return false;
    case Kind::LineEnd:
      if (!state.by_lines) return true;
      if (state.depth == 0) return next_line_continues(state);
      state.variation_closes = state.variation_closes || variations_close(state.depth);
      if (!state.variation_closes) state.fail(Fault::CutOff, "a variation is never closed");
      return state.variation_closes || next_line_continues(state);
    case Kind::Comment:
      if (!has_tags() && is_transcript(token)) {
        lexer_.move_to(token.begin);
        return false;
      }
      if (token.begin == game_start_ && is_json(token))
        state.fail(Fault::Malformed, "JSON among PGN; give each format as a file of its own");
      if (state.depth == 0 && state.builder != nullptr) state.builder->add_comment(token.text);
      return true;
    case Kind::Open:
      if (state.depth == 0) {
        state.variation = lexer_.at();
        state.variation_closes = false;
      }
      if (++state.depth > kDeepestVariation)
        state.fail(Fault::OverLimit,
                   fmt::format("over the limit of {} nested variations", kDeepestVariation));
      return true;
    case Kind::Close:
      // "12)" is one way to number a move.
      if (state.depth == 0 && state.last != Kind::Number)
        state.fail(Fault::Malformed, "a ')' closes no variation");
      if (state.depth == 1 && state.builder != nullptr)
        state.builder->add_variation({state.variation, token.begin});
      state.depth = std::max(state.depth - 1, 0);
      return true;
    case Kind::Mark:
      if (state.depth == 0 && state.builder != nullptr) state.builder->add_signs({token.begin, lexer_.at()});
      return true;
    default: break;
  }
  if (state.depth > 0) return true;
  if (token.kind == Kind::Result) return read_result(token, state);
  if (double_forfeit_ && token.text == "0-0" && is_last_word()) {
    has_result_ = true;
    return false;
  }

  const bool is_move = token.kind == Kind::Word || (token.kind == Kind::Novelty && state.last != Kind::Word);
  state.numbered = state.numbered || (token.kind == Kind::Number && !state.has_moves);
  state.has_moves = state.has_moves || is_move;
  state.last = token.kind;
  moves_after_flaw_ += is_move && state.builder == nullptr ? 1 : 0;
  if (is_move && state.builder != nullptr) {
    state.builder->add_move(token.text);
    if (state.builder->flaw()) state.builder = nullptr;
  }
  if (token.kind != Kind::Number && state.builder != nullptr)
    state.builder->add_signs({token.begin, lexer_.at()});
  return true;
}

bool PgnParser::read_result(const PgnToken& token, MoveState& state) {
  if (state.builder != nullptr && token.result != Result::Unknown)
    state.builder->game().result = token.result;
  has_result_ = true;
  last_result_ = token.result;
  const char* after = lexer_.at();
  const Kind next = next_of_substance(lexer_).kind;
  if (next != Kind::Result) lexer_.move_to(after);  // Some programs write the result twice.
  // Some lists of games give the result before the moves.
  return !has_tags() && token.begin == game_start_ && (next == Kind::Word || next == Kind::Number);
}

bool PgnParser::is_last_word() {
  const char* after = lexer_.at();
  Kind next = Kind::LineEnd;
  while (next == Kind::LineEnd) next = next_of_substance(lexer_).kind;
  lexer_.move_to(after);
  return next == Kind::End || next == Kind::Tag;
}

// Without tags, each line is a game, unless the moves are numbered and the line reads like their sequel.
bool PgnParser::next_line_continues(const MoveState& state) {
  if (!state.numbered) return false;
  const char* start = lexer_.at();
  if (is_line_end(*start) && start + 1 < lexer_.end()) return true;  // Judged at the last of the blank lines.
  const PgnToken first = next_of_substance(lexer_);
  bool continues = true;
  if (first.kind == Kind::Number) {
    const std::string_view dots(lexer_.at(), 3);
    continues = first.text != "1" || (state.has_moves && (dots.starts_with("..") || dots == "…"));
  } else if (first.kind == Kind::Result) {
    const Kind next = next_of_substance(lexer_).kind;
    continues = next != Kind::Word && next != Kind::Number;  // Or else it is the next game's.
  } else if (first.kind == Kind::Word && state.depth == 0 && state.last != Kind::Number) {
    continues =
        next_of_substance(lexer_).kind != Kind::Word;  // Two moves in a row have a number before them.
  }
  lexer_.move_to(start);
  return continues;
}

// Whether so many open variations close before a line ends in a result, as the next game of a list would.
bool PgnParser::variations_close(int depth) {
  constexpr std::ptrdiff_t kFarthest = std::ptrdiff_t{64} << 10;
  const char* start = lexer_.at();
  for (Kind last = Kind::End; depth > 0 && lexer_.at() - start < kFarthest;) {
    const Kind kind = lexer_.next().kind;
    if (kind == Kind::End) lexer_.starve();
    if (kind == Kind::End || kind == Kind::Tag || kind == Kind::UnclosedComment ||
        (kind == Kind::LineEnd && last == Kind::Result))
      break;
    depth += int{kind == Kind::Open} - int{kind == Kind::Close};
    last = kind;
  }
  lexer_.move_to(start);
  return depth == 0;
}

void PgnParser::read_only_game(GameBuilder& builder) {
  only_game_ = true;
  read_moves(&builder);
  if (!builder.flaw() && PgnParser({lexer_.at(), lexer_.end()}, TextEnd::Whole).find_game())
    builder.fail(Fault::Malformed, "more text after the game's result");
}

bool read_embedded_game(std::string_view text, GameSink& sink) {
  thread_local std::string storage;
  GameBuilder& builder = sink.builder();
  PgnParser parser(padded_copy(text, storage), TextEnd::Whole);
  parser.find_game();
  parser.read_tags(&builder);
  if (!sink.admit()) return false;
  parser.read_only_game(builder);
  if (builder.game().moves.empty() && !parser.has_tags() && !parser.has_result() && !trim(text).empty() &&
      trim(text) != "-")
    builder.fail(Fault::Malformed, excerpt(trim(text)) + " stands where the moves should be");
  return !builder.flaw();
}

std::unique_ptr<Format> pgn_format(const FieldNames& names) { return std::make_unique<PgnFormat>(names); }

}  // namespace plypipe::inline formats
