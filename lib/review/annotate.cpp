#include "review/annotate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "chess/notation.hpp"
#include "evaluation/game_moves.hpp"
#include "io/path.hpp"

namespace plypipe::review {
namespace {

constexpr std::array<Sign, 4> kSigns{Sign{}, Sign::Dubious, Sign::Mistake, Sign::Blunder};
constexpr std::array<std::string_view, 4> kVerdicts{"", "Inaccuracy.", "Mistake.", "Blunder."};
constexpr std::size_t kPliesOfBetterLine = 8, kPliesOfRefutation = 3;

// Our comment ends in "[%plypipe SIGN,WORDS,LINE]": the sign that we added, or 0, and checksums of our words
// and of our variation, or 0. So each is known again after other programs have joined comments and wrapped
// lines, and is no longer ours once a person has changed it.
constexpr std::string_view kCommand = "[%plypipe";

std::string checksum_of(std::string_view text) {
  return fmt::format("{:06x}", hash_bytes(join(split_words(text), " ")) >> 40);
}

std::string checksum_of(std::span<const Move> moves) {
  std::string text;
  append_uci(text, moves, false);
  return checksum_of(text);
}

// Where our words begin in the text before the command, or else its end.
std::size_t start_of_words(std::string_view text, std::string_view checksum) {
  for (const std::string_view verdict : std::span(kVerdicts).subspan(1))
    if (const std::size_t start = text.rfind(verdict);
        start != std::string_view::npos && checksum_of(text.substr(start)) == checksum)
      return start;
  return text.size();
}

// Returns whether the comment held a mark.
bool remove_mark(std::string& comment, PlyNote& note) {
  const std::size_t open = comment.find(kCommand), close = comment.find(']', open);
  if (close == std::string::npos) return false;
  const std::string_view text = comment;
  const auto parts = split(trim(text.substr(0, close).substr(open + kCommand.size())), ',');
  if (parts.size() != 3) return false;

  if (const auto sign = std::ranges::find(note.signs, Sign{parse_number<std::uint8_t>(parts[0]).value_or(0)});
      parts[0] != "0" && sign != note.signs.end())
    note.signs.erase(sign);
  const auto ours = std::ranges::find_if(note.variations, [&](const Variation& variation) {
    return variation.notes.empty() && checksum_of(variation.moves) == parts[2];
  });
  if (ours != note.variations.end()) note.variations.erase(ours);
  const std::string_view before = trim(text.substr(0, start_of_words(text.substr(0, open), parts[1])));
  comment = std::string(trim(fmt::format("{} {}", before, trim(text.substr(close + 1)))));
  return true;
}

void remove_marks(PlyNote& note) {
  for (auto comment = note.comments.begin(); comment != note.comments.end();) {
    bool held_one = false;
    while (remove_mark(*comment, note)) held_one = true;
    comment = held_one && comment->empty() ? note.comments.erase(comment) : comment + 1;
  }
}

std::span<const Move> first_of(std::span<const Move> moves, std::size_t most) {
  return moves.first(std::min(moves.size(), most));
}

std::string words_for(const MoveReview& review, const Position& position) {
  const Verdict& verdict = *review.verdict;
  std::string words = fmt::format("{} {} was best.", name_in(kVerdicts, verdict.quality.judgment),
                                  to_san(position, verdict.best.moves[0]));
  const std::span<const Move> played = verdict.played.moves;
  if (played.size() > 1)
    words += fmt::format(
        " {} is met by {}.", to_san(position, played[0]),
        evaluation::movetext_of(after(position, played[0]), first_of(played.subspan(1), kPliesOfRefutation)));
  if (review.peers)
    words += fmt::format(" {:.0f}% of players rated about {} find a sound move.", 100 * review.peers->chance,
                         (*review.rating + 50) / 100 * 100);
  return words;
}

void add_mark(PlyNote& note, const Verdict& verdict, const std::string& words) {
  const bool has_sign =
      std::ranges::any_of(note.signs, [](Sign sign) { return sign >= Sign::Good && sign <= Sign::Dubious; });
  const Sign sign = has_sign ? Sign{} : kSigns[static_cast<std::size_t>(verdict.quality.judgment)];
  if (!has_sign) note.signs.insert(note.signs.begin(), sign);

  const auto better = first_of(verdict.best.moves, kPliesOfBetterLine);
  const bool has_line = std::ranges::any_of(note.variations, [&](const Variation& variation) {
    return !variation.moves.empty() && variation.moves[0] == better[0];
  });
  if (!has_line) note.variations.push_back({.moves = {better.begin(), better.end()}});

  note.comments.push_back(fmt::format("{} {} {},{},{}]", words, kCommand, static_cast<int>(sign),
                                      checksum_of(words), has_line ? "0" : checksum_of(better)));
}

}  // namespace

void annotate(Game& game, std::span<const MoveReview> reviews) {
  for (PlyNote& note : game.notes) remove_marks(note);
  remove_empty(game.notes);
  Position position = game.start;
  for (std::size_t i = 0; i < reviews.size(); position.play(game.moves[i++]))
    if (reviews[i].is_bad())
      add_mark(note_at(game.notes, i), *reviews[i].verdict, words_for(reviews[i], position));
}

GameFormat format_for_marks(const std::string& path) {
  const std::string ending = endings_of(path).format;
  return ending == "jsonl" ? GameFormat::Jsonl : (ending == "csv" ? GameFormat::Csv : GameFormat::Pgn);
}

}  // namespace plypipe::review
