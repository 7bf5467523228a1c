#include "formats/pgn/movetext.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "chess/notation.hpp"
#include "games/shares.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

constexpr std::size_t kLongestPly = 18;

// The most bytes that writing them can take.
std::size_t room_for(const Notes& notes) {
  std::size_t bytes = 0;
  for (const PlyNote& note : notes) {
    bytes += 16 + 8 * note.signs.size() + 18 * note.shares.size();
    for (const auto* comments : {&note.before, &note.comments})
      for (const std::string& comment : *comments) bytes += comment.size() + 6;
    for (const Variation& line : note.variations)
      bytes += 4 + line.text.size() + kLongestPly * line.moves.size() + room_for(line.notes);
  }
  return bytes;
}

void put_commands(Pen& pen, const std::optional<Eval>& eval, const std::optional<ClockTime>& clock) {
  pen << "{ ";
  if (eval && eval->is_mate()) (pen << "[%eval #").signed_number(eval->for_white);
  if (eval && !eval->is_mate()) {
    (pen << "[%eval ").put_if(eval->for_white < 0, '-');
    pen.number(std::abs(eval->for_white) / 100);
    (pen << '.').number(std::abs(eval->for_white) % 100, 2);
  }
  if (eval) pen << "] ";
  if (clock) {
    const auto minutes = clock->count() / 60'000;
    (pen << "[%clk ").number(minutes / 60);
    (pen << ':').number(minutes % 60, 2);
    put_seconds(pen << ':', *clock % 60'000, 2);
    pen << "] ";
  }
  pen << '}';
}

class MovetextWriter {
 public:
  MovetextWriter(std::string& out, std::size_t most_bytes, std::ptrdiff_t width)
      : pen_(out, most_bytes), width_(width), line_start_(pen_.at()) {}

  // Each word follows a space, which becomes a line end if the word proves too long for the line.
  template <class Write>
  void put(const Write& write) {
    if (pen_.at() != glued_at_) {
      space_ = pen_.at();
      pen_ << ' ';
    }
    write();
    wrap();
  }

  void put_word(std::string_view word) {
    put([&] { pen_ << word; });
    if (word.ends_with('\n')) glued_at_ = line_start_ = pen_.at();
  }

  void put_line(Position position, std::span<const Move> moves, std::span<const PlyNote> notes,
                std::span<const std::optional<ClockTime>> clocks = {},
                std::span<const std::optional<Eval>> evals = {}) {
    bool black_needs_number = true;
    const auto put_move = [&](std::size_t index) {
      if (position.mover() == White || black_needs_number)
        put([&] {
          pen_.number(position.move_number());
          position.mover() == White ? pen_ << '.' : pen_ << "...";
        });
      put([&] { put_san_and_play(pen_, position, moves[index]); });
    };
    const auto put_fields = [&](std::size_t index) {
      const auto eval = index < evals.size() ? evals[index] : std::nullopt;
      const auto clock = index < clocks.size() ? clocks[index] : std::nullopt;
      if (eval || clock) put([&] { put_commands(pen_, eval, clock); });
      black_needs_number = eval || clock;
    };
    for (std::size_t index = 0;; notes = notes.subspan(1), ++index) {
      for (; index < (notes.empty() ? moves.size() : std::min(notes[0].index, moves.size())); ++index) {
        put_move(index);
        put_fields(index);
      }
      if (notes.empty()) return;
      const PlyNote& note = notes[0];
      const Position before = position;
      put_comments(note.before);
      black_needs_number = black_needs_number || !note.before.empty();
      if (index < moves.size()) put_move(index);
      put_remarks(note, before.chess960());
      put_fields(index);
      for (const Variation& variation : note.variations) put_in_parentheses(variation, before);
      black_needs_number =
          black_needs_number || !note.comments.empty() || !note.shares.empty() || !note.variations.empty();
    }
  }

  [[gnu::noinline]] void put_variation(const Variation& variation, const Position& start) {
    if (!variation.text.empty()) return put_word(variation.text);
    put_line(start, variation.moves, variation.notes);
  }

 private:
  [[gnu::noinline]] void put_comments(const std::vector<std::string>& comments) {
    for (const std::string& comment : comments) put_word(braced(comment));
  }

  [[gnu::noinline]] void put_remarks(const PlyNote& note, bool chess960) {
    for (const Sign sign : note.signs) put([&] { (pen_ << '$').number(static_cast<unsigned>(sign)); });
    put_comments(note.comments);
    if (!note.shares.empty())
      put_word(fmt::format("{{ [%{} {}] }}", kSharesCommand, shares_text(note.shares, chess960)));
  }

  [[gnu::noinline]] void put_in_parentheses(const Variation& variation, const Position& start) {
    put([&] { pen_ << '('; });
    glued_at_ = pen_.at();
    put_variation(variation, start);
    pen_ << ')';
    wrap();
  }

  void wrap() {
    if (pen_.at() - line_start_ <= width_ || space_ <= line_start_) return;
    *space_ = '\n';
    line_start_ = space_ + 1;
  }

  Pen pen_;
  std::ptrdiff_t width_;
  char* line_start_;
  char* glued_at_ = line_start_;  // A word here needs no space before it.
  char* space_ = line_start_;     // The last one between words.
};

}  // namespace

[[gnu::flatten]] void append_movetext(std::string& out, const Game& game,
                                      std::span<const std::optional<ClockTime>> clocks,
                                      std::span<const std::optional<Eval>> evals) {
  const std::size_t longest_ply = kLongestPly + (evals.empty() ? 0 : 26) + (clocks.empty() ? 0 : 34);
  MovetextWriter writer(out, longest_ply * (game.moves.size() + 1) + room_for(game.notes), 79);
  writer.put_line(game.start, game.moves, game.notes, clocks, evals);
  writer.put_word(result_text(game.result));
}

std::string movetext_of(const Variation& variation, const Position& start) {
  std::string text;
  const std::size_t bytes =
      variation.text.size() + kLongestPly * variation.moves.size() + room_for(variation.notes);
  MovetextWriter(text, bytes, std::numeric_limits<int>::max()).put_variation(variation, start);
  return text;
}

std::string braced(std::string_view words) {
  // A brace after a tag would read as the start of another game, joined on where a file was cut.
  const bool seems_cut = words.find('{', words.find('"', words.find('['))) != std::string_view::npos;
  if (!seems_cut && words.find('}') == std::string_view::npos) return fmt::format("{{ {} }}", words);
  std::string line = fmt::format("; {}", words);
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return line + '\n';
}

}  // namespace plypipe::inline formats
