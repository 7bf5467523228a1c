#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/pgn/lexer.hpp"

namespace plypipe::inline formats {

// Walks through padded PGN a game at a time: find_game, read_tags, read_moves. Without a builder the
// last two only find where the game ends, and find the same place.
class PgnParser {
 public:
  PgnParser(std::string_view text, TextEnd text_end) : lexer_(text, text_end), text_end_(text_end) {}

  bool find_game();  // Skips what lies between games. False at the end of the text.
  void read_tags(GameBuilder* builder);
  void read_moves(GameBuilder* builder);

  // For text that is known to be one game: its line ends mean nothing, and more games are a flaw.
  void read_only_game(GameBuilder& builder);

  bool has_tags() const { return !tag_keys_.empty(); }
  bool has_result() const { return has_result_; }  // Among the moves.
  std::string_view game_text() const { return {game_start_, lexer_.at()}; }
  // Where the comments before it begin, or else the game. Valid after find_game.
  const char* preamble() const { return remarks_.empty() ? game_start_ : remarks_.front().data(); }
  bool starved() const { return lexer_.starved(); }

 private:
  struct MoveState;

  bool find_tag();
  bool is_repeated(TagKey key);
  bool begins_new_header(TagKey key, std::string_view text, std::string_view previous) const;
  void read_moves_once(GameBuilder* builder);
  void try_other_languages(const char* start, GameBuilder& builder);
  bool is_last_word();
  bool take_shortcut(MoveState& state);
  bool read_token(const PgnToken& token, MoveState& state);
  bool read_result(const PgnToken& token, MoveState& state);
  bool next_line_continues(const MoveState& state);
  bool variations_close(int depth);
  void read_closing_remarks(GameBuilder* builder);

  PgnLexer lexer_;
  TextEnd text_end_;
  const char* game_start_ = nullptr;
  bool only_game_ = false, has_result_ = false;
  std::size_t moves_after_flaw_ = 0;
  Result last_result_ = Result::Unknown;  // Of the moves, which a builder with a flaw is not told.
  bool double_forfeit_ = false;           // The result is "0-0", which among the moves also means castling.

  std::vector<std::string_view> remarks_;  // The comments before and among the tags.
  std::vector<TagKey> tag_keys_;
  std::uint64_t tag_filter_ = 0;  // A bit for each key, to spare most searches of the list.
  std::string tag_storage_;
};

// Reads one game's moves, with or without tags, from a field of a JSON or CSV record.
// Asks the sink's `admit` on the way. False if the game was dropped or has a flaw.
bool read_embedded_game(std::string_view text, GameSink& sink);

}  // namespace plypipe::inline formats
