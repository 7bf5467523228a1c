#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "chess/move_text.hpp"
#include "chess/steps.hpp"
#include "formats/comments.hpp"
#include "formats/dialects/links.hpp"
#include "formats/fields.hpp"
#include "formats/languages.hpp"
#include "formats/notes.hpp"
#include "formats/scan.hpp"
#include "games/game.hpp"

namespace plypipe::inline formats {

// Remembers how words were parsed. A few thousand spellings make up nearly all of any file, and one
// look-up costs far less than the unpredictable branches of parsing.
class MoveCache {
 public:
  struct alignas(32) Entry {
    Bytes8 word = ' ';
    std::array<Bitboard, 2> origins{};  // By the mover. None unless it may be an everyday move.
    Square to{};
    PieceType piece = Pawn;  // NoPiece for coordinates.
    std::uint8_t may_take = 0;

    Step step(const Position& position, Color mover) const {
      if (piece == NoPiece) [[unlikely]]
        return Step::between(position, mover, first_square(origins[White]), to);
      return {origins[mover], to, piece, may_take};
    }
  };

  // `word` holds the word's bytes, then zeros.
  const Entry* find(Bytes8 word) const {
    const Entry& entry = entries_[places_[slot(word)]];
    return entry.word == word ? &entry : nullptr;
  }
  const MoveText& text_of(const Entry* entry) const { return texts_[entry - entries_.data()]; }
  void remember(std::string_view word, const MoveText& text);

 private:
  static constexpr std::size_t kLongestWord = 6;  // A reader that looks at 7 bytes then sees its end.
  static constexpr int kSlotBits = 15;

  static std::size_t slot(Bytes8 word) { return word * 0x9e3779b97f4a7c15 >> (64 - kSlotBits); }

  // Entries stand in order of first use, which packs the common ones into few cache lines.
  std::vector<std::uint16_t> places_ = std::vector<std::uint16_t>(std::size_t{1} << kSlotBits);
  std::vector<Entry> entries_ = std::vector<Entry>(1);
  std::vector<MoveText> texts_ = std::vector<MoveText>(1);
};

// Far above any real game.
inline constexpr std::size_t kLargestGame = std::size_t{1} << 20;  // Bytes.
inline constexpr std::size_t kMostTags = 256;
inline constexpr int kDeepestVariation = 256;

enum class Fault : std::uint8_t {
  IllegalMove,
  AmbiguousMove,
  NullMove,
  UnreadableMove,
  OtherVariant,
  BadPosition,
  CutOff,
  Malformed,
  OverLimit,
};

inline constexpr std::array<std::string_view, 9> kFaultNames{
    "illegal move", "ambiguous move", "null move", "unreadable move", "unsupported variant",
    "bad position", "cut off",        "malformed", "over a limit"};

struct Flaw {
  Fault fault;
  std::string cause;
};

// Identifies a tag's name in any letter case. Names of up to eight letters cannot collide.
enum class TagKey : std::uint64_t {};

// Takes in the name's next `size` bytes, at most eight.
constexpr TagKey extend_key(TagKey key, Bytes8 bytes, std::size_t size) {
  const Bytes8 kept = size == 8 ? ~Bytes8{0} : (Bytes8{1} << (8 * size)) - 1;
  return TagKey{static_cast<std::uint64_t>(key) * 0x9e3779b97f4a7c15 + ((bytes | every_byte(0x20)) & kept)};
}

constexpr TagKey tag_key(std::string_view name) {
  TagKey key{};
  for (std::size_t start = 0; start <= name.size(); start += 8) {
    const std::string_view part = name.substr(start, 8);
    Bytes8 bytes = 0;
    for (std::size_t i = 0; i < part.size(); ++i)
      bytes |= Bytes8{static_cast<unsigned char>(part[i])} << (8 * i);
    key = extend_key(key, bytes, part.size());
  }
  return key;
}

// One of 64, for a set that spares most searches of a list of keys.
constexpr std::uint64_t filter_bit(TagKey key) {
  return std::uint64_t{1} << (static_cast<std::uint64_t>(key) * 0x9e3779b97f4a7c15 >> 58);
}

// The same for a name that padding follows.
inline TagKey tag_key_of_padded(std::string_view name) {
  TagKey key{};
  for (std::size_t start = 0; start <= name.size(); start += 8)
    key = extend_key(key, load<Bytes8>(name.data() + start), std::min<std::size_t>(name.size() - start, 8));
  return key;
}

// Puts a game together for the reader of any format: first the tags, then begin_moves, the moves and
// finish. This is where values are cleaned and moves are checked. The first flaw sticks.
class GameBuilder {
 public:
  // Without a language, the moves are English unless a reader tries another.
  GameBuilder(GameDetail detail, std::optional<Language> language)
      : detail_(detail), given_language_(language) {}

  void follow(Conventions conventions) { conventions_ = conventions; }  // For all games from now on.
  void reset();

  // Files a PGN tag under its field, or else among the tags. Unknown values are left out.
  void set_tag(std::string_view name, std::string_view value) { set_tag(tag_key(name), name, value); }
  void set_tag(TagKey key, std::string_view name, std::string_view value);
  void set_time_control(std::string_view text, bool surely_seconds);
  void take_id_from(TagKey key, std::string_view link);  // If such a tag holds a link to the game.
  // Makes the record a position. The best moves are words of any notation.
  void set_position(std::optional<Eval> eval, std::string_view best_moves);
  void end_tags();  // Fills the id and the date from other tags, if they are missing.

  // Whether the time control may be in minutes, which the clocks will show.
  bool awaits_clocks() const { return may_be_minutes_ && !is_online_ && !is_of_runner_; }

  void begin_moves();  // Checks the variant and sets up the board.
  void check_first_number(
      std::string_view number);  // Of the moves, which may show that the start is unknown.
  // Plays the move if it is the only legal one that fits.
  bool try_move(const MoveText& text);
  // The same for a run, as far as Position::play_steps goes. Returns how many it played.
  template <class StepAt>
  std::size_t play_steps(std::size_t count, const StepAt& step_at) {
    std::array<Move, kLongestRun> played;
    const std::size_t done = position_.play_steps(count, step_at, played.data());
    game_.moves.insert(game_.moves.end(), played.begin(), played.begin() + done);
    return done;
  }
  static constexpr std::size_t kLongestRun = 128;

  void add_move(std::string_view word);  // The same from the spelling, with a flaw on failure.
  // Takes clocks, evals and notes for the last move, or for one so many before it. The text is padded.
  void add_comment(std::string_view comment, std::size_t moves_ago = 0) {
    const std::size_t plies = game_.moves.size() - moves_ago;
    if (wants_comments() && (!comments_.read(comment, plies, game_) || plies == 0) && detail_.shares)
      notes_.read_comment(comment, plies, detail_.notes, game_);
  }
  bool wants_comments() const { return detail_.annotations || detail_.shares || awaits_clocks(); }

  // These do nothing unless notes are wanted.
  void add_remark(std::string_view comment);  // One outside the movetext, which tells no clock or eval.
  void add_signs(std::string_view word);      // Those that end it.
  void add_variation(std::string_view movetext);
  NoteReader& notes() { return notes_; }

  Language language() const { return language_; }
  bool may_try_languages() const { return !given_language_; }
  void restart_moves(Language language);                       // Forgets the moves and their flaw.
  bool met_foreign_move() const { return met_foreign_move_; }  // One that English would not read at all.

  bool met_pawn_letter() const {
    return met_pawn_letter_;
  }  // As in "Pf3", which is a knight's move in Dutch.

  bool lacks_ending() const { return detail_.fields && game_.termination.empty(); }
  void set_ending(Ending ending) { game_.termination = words_for(ending).termination; }
  // Takes back the flaw of the last move, if the game was lost by making it.
  void forgive_forfeit(std::optional<Ending> told, Result result);

  void finish();  // May find a flaw.

  void lose(std::string_view what) const;  // Something of the input is not in the record.
  // Why values were left unknown since the last call, each once.
  std::vector<std::string_view> take_doubts() { return std::exchange(doubts_, {}); }

  void fail(Fault fault, std::string cause);
  void fail_for_too_many_tags();
  void fail_for_size();  // Replaces any other flaw.
  const std::optional<Flaw>& flaw() const { return flaw_; }

  Game& game() { return game_; }
  const Position& position() const { return position_; }
  const std::string& bad_word() const { return bad_word_; }  // The move that was the flaw.

  GameDetail detail() const { return detail_; }
  const MoveCache& move_cache() const { return move_cache_; }

 private:
  void set_field(TagKey key, std::string_view name, std::string_view value);
  void set_side_control(Color side, std::string_view control);
  void keep_tag(TagKey key, std::string_view name, std::string_view value);
  void set_start(bool chess960);
  void doubt(std::string_view literal);
  void read_best_moves();
  void settle_time_control();
  void fail_at_move(Fault fault, std::string_view problem, std::string_view word);

  GameDetail detail_;
  std::optional<Language> given_language_;
  Language language_ = Language::English;
  Conventions conventions_;
  std::vector<std::string_view> doubts_;
  bool is_of_runner_ = false, needs_fen_ = false, says_illegal_ = false, met_pawn_letter_ = false,
       met_foreign_move_ = false, may_be_minutes_ = false, is_online_ = false;
  CommentReader comments_;
  NoteReader notes_;
  Game game_;
  Position position_;
  std::vector<Tag> spare_tags_;
  std::uint64_t tag_filter_ = 0;
  std::string fen_, variant_, linked_id_, other_id_, puzzle_id_, utc_date_, best_moves_, bad_word_;
  std::optional<Flaw> flaw_;
  MoveCache move_cache_;
};

bool names_a_field(TagKey key);  // Whether `set_tag` takes such a tag for more than text.

}  // namespace plypipe::inline formats
