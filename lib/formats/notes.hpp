#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/languages.hpp"
#include "games/game.hpp"

namespace plypipe::inline formats {

// These add what PGN has after so many plies of a line.
void add_comment_to(Notes& notes, std::size_t plies, std::string_view comment);  // Without its braces.
void add_signs_to(Notes& notes, std::size_t plies, std::string_view word);       // Those that end the word.

// What a comment says: valid UTF-8 without its braces or semicolon.
std::string words_of_comment(std::string_view comment);

// Gathers a game's notes. Shares, and the variations in the game, are text until `finish`, which knows the
// positions.
class NoteReader {
 public:
  void reset() {
    shares_.clear();
    plies_of_tag_ = 0;
  }

  // Of the main line. The commands that the game's clocks and evals stand for are left out.
  void read_comment(std::string_view comment, std::size_t plies, bool keep_words, Game& game);
  void read_shares(std::size_t index, std::string_view text);  // As in "e2e4:0.6,d2d4:0.4".
  void read_shares_tag(std::string_view text);                 // One such word for each ply, or "-".

  // Throws Error for a note that does not fit the game, and for a variation that would not end in PGN.
  void finish(Game& game, Language language) {
    if (!shares_.empty() || !game.notes.empty()) play(game, language);
  }

 private:
  void play(Game& game, Language language);

  std::vector<std::pair<std::size_t, std::string>> shares_;
  std::size_t plies_of_tag_ = 0;
};

}  // namespace plypipe::inline formats
