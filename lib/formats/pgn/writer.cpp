#include "formats/pgn/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/text.hpp"
#include "chess/notation.hpp"
#include "formats/builder.hpp"
#include "games/values.hpp"
#include "io/json.hpp"

namespace plypipe::inline formats {
namespace {

// Writes each name once, since a repeated one would start a new game.
class TagWriter {
 public:
  explicit TagWriter(std::string& out) : out_(out) { written_.reserve(32); }

  void write(std::string_view name, std::string_view value, std::string_view if_unknown = {}) {
    if (value.empty()) value = if_unknown;
    if (value.empty()) return;
    const auto is_legal = [](char c) { return is_letter(c) || is_digit(c); };
    Pen pen(out_, name.size() + 2 * value.size() + 8);
    char* const start = pen.at();
    pen << '[';
    pen.put_if(name.empty() || !is_letter(name.front()), 'X');
    for (const char c : name) pen << (is_legal(c) ? c : '_');
    const TagKey key = tag_key_of_padded({start + 1, pen.at()});
    if (std::ranges::find(written_, key) != written_.end()) {
      pen.at() = start;
      return;
    }
    written_.push_back(key);

    pen << " \"";
    if (needs_no_escape(value)) {
      pen << std::exchange(value, {});
    }
    for (const char c : value) {
      pen.put_if(c == '"' || c == '\\', '\\');
      pen << (static_cast<unsigned char>(c) < ' ' ? ' ' : c);
    }
    pen << "\"]\n";
  }

 private:
  std::string& out_;
  std::vector<TagKey> written_;
};

void append_tags(std::string& out, const Game& game) {
  TagWriter tags(out);
  tags.write("Event", game.tag("Event"), "?");
  tags.write("Site", game.tag("Site"), "?");
  tags.write("Date", game.date.empty() ? game.tag("Date") : game.date, "????.??.??");
  tags.write("Round", game.tag("Round"), "?");
  tags.write("White", game.white, "?");
  tags.write("Black", game.black, "?");
  tags.write("Result", result_text(game.result));
  if (game.white_elo) tags.write("WhiteElo", std::to_string(*game.white_elo));
  if (game.black_elo) tags.write("BlackElo", std::to_string(*game.black_elo));
  tags.write("ECO", game.eco);
  tags.write("TimeControl", game.time_control);
  tags.write("Termination", game.termination);
  if (game.start.chess960()) tags.write("Variant", "Chess960");
  if (!game.start.is_standard_start()) {
    tags.write("SetUp", "1");
    tags.write("FEN", to_fen(game.start));
  }
  if (game.id != id_in_link(game.tag("Site")) && game.id != id_in_link(game.tag("Link")))
    tags.write("GameId", game.id);
  for (const Tag& tag : game.tags) tags.write(tag.name, tag.value);
  if (game.is_position) tags.write(kPositionTag, tags_with_position(game).back().value);
}

void put_comment(Pen& pen, const std::optional<Eval>& eval, const std::optional<ClockTime>& clock) {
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

// The words after a move that was judged, which was made in `position`.
std::vector<std::string> review_words(const Position& position, const Review& review) {
  constexpr std::array kGlyphs{"", "$6", "$2", "$4"}, kVerdicts{"", "Inaccuracy.", "Mistake.", "Blunder."};
  const auto judgment = static_cast<std::size_t>(review.judgment);
  if (!review.better) return {kGlyphs[judgment], fmt::format("{{ {} }}", kVerdicts[judgment])};
  const std::string better = to_san(position, review.better);
  return {kGlyphs[judgment], fmt::format("{{ {} {} was best. }}", kVerdicts[judgment], better),
          fmt::format("({}{} {})", position.move_number(), position.mover() == White ? "." : "...", better)};
}

[[gnu::flatten]] void append_moves(std::string& out, const Game& game, std::span<const Review> reviews) {
  constexpr std::ptrdiff_t kWidth = 79;
  const std::size_t longest_ply =
      18 + (game.evals.empty() ? 0 : 26) + (game.clocks.empty() ? 0 : 34) + (reviews.empty() ? 0 : 64);
  Pen pen(out, longest_ply * (game.moves.size() + 1));
  const char* line_start = pen.at();
  // Each word follows a space, which becomes a line end if the word proves too long for the line.
  const auto put = [&](const auto& write) {
    char* const space = pen.at();
    pen.put_if(space != line_start, ' ');
    write();
    if (pen.at() - line_start <= kWidth || space == line_start) return;
    *space = '\n';
    line_start = space + 1;
  };

  Position position = game.start;
  bool black_needs_number = true;
  for (std::size_t ply = 0; ply < game.moves.size(); ++ply) {
    if (position.mover() == White || black_needs_number)
      put([&] {
        pen.number(position.move_number());
        position.mover() == White ? pen << '.' : pen << "...";
      });
    std::vector<std::string> notes;
    if (!reviews.empty() && reviews[ply].judgment != Judgment::None)
      notes = review_words(position, reviews[ply]);
    put([&] { put_san_and_play(pen, position, game.moves[ply]); });
    for (std::size_t i = 0; i < std::min<std::size_t>(notes.size(), 2); ++i) put([&] { pen << notes[i]; });
    const auto eval = ply < game.evals.size() ? game.evals[ply] : std::nullopt;
    const auto clock = ply < game.clocks.size() ? game.clocks[ply] : std::nullopt;
    if (eval || clock) put([&] { put_comment(pen, eval, clock); });
    if (notes.size() > 2) put([&] { pen << notes[2]; });
    black_needs_number = eval || clock || !notes.empty();
  }
  put([&] { pen << result_text(game.result); });
}

}  // namespace

void append_pgn(std::string& out, const Game& game, std::span<const Review> reviews) {
  append_tags(out, game);
  append_moves(out += '\n', game, reviews);
  out += "\n\n";
}

}  // namespace plypipe::inline formats
