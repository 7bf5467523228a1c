#include "games/formats/pgn/writer.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "base/text.hpp"
#include "chess/notation.hpp"
#include "games/builder.hpp"
#include "games/values.hpp"

namespace plypipe::inline games {
namespace {

// Writes each name once, since a repeated one would start a new game.
class TagWriter {
 public:
  explicit TagWriter(std::string& out) : out_(out) {}

  void write(std::string_view name, std::string_view value, std::string_view if_unknown = {}) {
    if (value.empty()) value = if_unknown;
    if (value.empty()) return;
    std::string legal = name.empty() || !is_letter(name.front()) ? "X" : "";
    for (const char c : name) legal += is_letter(c) || is_digit(c) ? c : '_';
    for (const TagKey key : written_)
      if (key == tag_key(legal)) return;
    written_.push_back(tag_key(legal));

    ((out_ += '[') += legal) += " \"";
    for (const char c : value) {
      if (c == '"' || c == '\\') out_ += '\\';
      out_ += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
    out_ += "\"]\n";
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

std::string comment_on(const Game& game, std::size_t ply) {
  std::string text;
  if (ply < game.evals.size() && game.evals[ply]) {
    const int value = game.evals[ply]->for_white;
    text += game.evals[ply]->is_mate() ? fmt::format("[%eval #{}] ", value)
                                       : fmt::format("[%eval {}{}.{:02}] ", value < 0 ? "-" : "",
                                                     std::abs(value) / 100, std::abs(value) % 100);
  }
  if (ply < game.clocks.size() && game.clocks[ply]) {
    const auto minutes = game.clocks[ply]->count() / 60'000;
    const ClockTime rest = *game.clocks[ply] % 60'000;
    text += fmt::format("[%clk {}:{:02}:{}", minutes / 60, minutes % 60, rest.count() < 10'000 ? "0" : "");
    append_seconds(text, rest);
    text += "] ";
  }
  return text.empty() ? text : "{ " + text + '}';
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

void append_moves(std::string& out, const Game& game, std::span<const Review> reviews) {
  constexpr std::size_t kWidth = 79;
  std::size_t line_start = out.size();
  const auto put = [&](std::string_view text) {
    if (out.size() > line_start) out += out.size() - line_start + 1 + text.size() > kWidth ? '\n' : ' ';
    if (out.back() == '\n') line_start = out.size();
    out += text;
  };

  Position position = game.start;
  bool black_needs_number = true;
  for (std::size_t ply = 0; ply < game.moves.size(); ++ply) {
    if (position.mover() == White || black_needs_number)
      put(std::to_string(position.move_number()) + (position.mover() == White ? "." : "..."));
    put(to_san(position, game.moves[ply]));
    std::vector<std::string> notes;
    if (!reviews.empty() && reviews[ply].judgment != Judgment::None)
      notes = review_words(position, reviews[ply]);
    if (std::string comment = comment_on(game, ply); !comment.empty())
      notes.insert(notes.begin() + (notes.empty() ? 0 : 2), std::move(comment));
    for (const std::string& note : notes) put(note);
    black_needs_number = !notes.empty();
    position.play(game.moves[ply]);
  }
  put(result_text(game.result));
}

}  // namespace

void append_pgn(std::string& out, const Game& game, std::span<const Review> reviews) {
  append_tags(out, game);
  append_moves(out += '\n', game, reviews);
  out += "\n\n";
}

}  // namespace plypipe::inline games
