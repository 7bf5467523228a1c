#include "formats/notes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/pgn/signs.hpp"
#include "formats/pgn/variation.hpp"
#include "games/shares.hpp"
#include "games/values.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline formats {

void add_comment_to(Notes& notes, std::size_t plies, std::string_view comment) {
  if (comment.empty()) return;
  const bool awaits_move =
      plies == 0 || (!notes.empty() && (notes.back().index >= plies || (notes.back().index + 1 == plies &&
                                                                        !notes.back().variations.empty())));
  (awaits_move ? note_at(notes, plies).before : note_at(notes, plies - 1).comments).emplace_back(comment);
}

void add_signs_to(Notes& notes, std::size_t plies, std::string_view word) {
  const WrittenSigns written = signs_ending(word);
  for (const Sign sign : written.signs) note_at(notes, index_after(plies)).signs.push_back(sign);
  add_comment_to(notes, plies, written.others);
}

std::string words_of_comment(std::string_view comment) {
  if (comment.starts_with('{')) comment = comment.substr(0, comment.rfind('}'));
  if (!comment.starts_with('[')) comment.remove_prefix(1);
  std::string words;
  append_utf8(words, trim(comment));
  for (std::size_t at = 0; (at = words.find('\r', at)) != std::string::npos;)
    words.replace(at, words[at + 1] == '\n' ? 2 : 1, 1, '\n');
  return words;
}

[[gnu::noinline]] void NoteReader::read_comment(std::string_view comment, std::size_t plies, bool keep_words,
                                                Game& game) {
  std::string words = words_of_comment(comment);
  const auto is_stored = [plies](const auto& by_ply) {
    return plies > 0 && by_ply.size() == plies && by_ply.back();
  };
  erase_commands(words, [&](std::string_view name, std::string_view argument) {
    if (name == kSharesCommand) read_shares(index_after(plies), argument);
    return name == kSharesCommand ||
           (name == "clk" && is_stored(game.clocks) && argument.find(',') == std::string_view::npos) ||
           (name == "eval" && is_stored(game.evals) && parse_pawns_eval(argument));
  });
  if (keep_words) add_comment_to(game.notes, plies, words);
}

void NoteReader::read_shares(std::size_t index, std::string_view text) { shares_.emplace_back(index, text); }

[[gnu::noinline]] void NoteReader::read_shares_tag(std::string_view text) {
  for (const std::string_view word : split_words(text)) read_shares(plies_of_tag_++, word);
}

void NoteReader::play(Game& game, Language language) {
  if (plies_of_tag_ != 0 && plies_of_tag_ != game.moves.size())
    throw Error(fmt::format("{} has {} entries for {} plies", kSharesTag, plies_of_tag_, game.moves.size()));
  for (const auto& [index, text] : shares_) {
    if (index >= game.moves.size() + std::size_t{game.is_position})
      throw Error(fmt::format("there are shares for ply {} of {}", index + 1, game.moves.size()));
    note_at(game.notes, index);
  }
  std::ranges::stable_sort(shares_, {}, &decltype(shares_)::value_type::first);
  auto shares = shares_.begin();
  Position position = game.start;
  std::size_t played = 0;
  for (PlyNote& note : game.notes) {
    if (note.index > game.moves.size())
      throw Error(fmt::format("there is a note for ply {} of {}", note.index + 1, game.moves.size()));
    if (note.variations.empty() && shares == shares_.end()) continue;
    while (played < note.index) position.play(game.moves[played++]);
    for (; shares != shares_.end() && shares->first == note.index; ++shares)
      note.shares = parse_shares(shares->second, position, note.index);
    for (Variation& variation : note.variations)
      variation = parse_variation(variation.text, position, language);
  }
  remove_empty(game.notes);
}

}  // namespace plypipe::inline formats
