#include "formats/pgn/writer.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "chess/notation.hpp"
#include "formats/builder.hpp"
#include "formats/json/record.hpp"
#include "formats/pgn/movetext.hpp"
#include "formats/pgn/parser.hpp"
#include "io/json.hpp"

namespace plypipe::inline formats {
namespace {

// Writes each name once, since a repeated one would start a new game.
class TagWriter {
 public:
  explicit TagWriter(std::string& out) : out_(out) { written_.reserve(32); }

  // False if the name is taken.
  bool write(std::string_view name, std::string_view value, std::string_view if_unknown = {}) {
    if (value.empty()) value = if_unknown;
    if (value.empty()) return true;
    const auto is_legal = [](char c) { return is_letter(c) || is_digit(c); };
    Pen pen(out_, name.size() + 2 * value.size() + 8);
    char* const start = pen.at();
    pen << '[';
    pen.put_if(name.empty() || !is_letter(name.front()), 'X');
    for (const char c : name) pen << (is_legal(c) ? c : '_');
    const TagKey key = tag_key_of_padded({start + 1, pen.at()});
    if (std::ranges::find(written_, key) != written_.end()) {
      pen.at() = start;
      return false;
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
    return true;
  }

  void write_renamed(const Tag& tag) {
    for (std::string name = tag.name + '_'; !write(name, tag.value);) name += '_';
  }

 private:
  std::string& out_;
  std::vector<TagKey> written_;
};

bool is_in_roster(std::string_view name) {
  return name == "Event" || name == "Site" || name == "Date" || name == "Round";
}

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
  for (const Tag& tag : game.tags)
    if (!tags.write(tag.name, tag.value) && !is_in_roster(tag.name)) tags.write_renamed(tag);
  for (const Tag& key : keys_as_tags(game))
    if (!tags.write(key.name, key.value)) tags.write_renamed(key);
  if (game.is_position) tags.write(kPositionTag, tags_with_position(game).back().value);
}

// The game as it would be read from this text.
const Game& read_again(std::string_view text) {
  thread_local GameBuilder builder({}, Language::English);
  std::string storage;
  PgnParser parser(padded_copy(text, storage), TextEnd::Whole);
  builder.reset();
  parser.find_game();
  parser.read_tags(&builder);
  builder.end_tags();
  builder.begin_moves();
  parser.read_moves(&builder);
  builder.finish();
  return builder.game();
}

// Comments such as an engine's "+0.31/12 0.3s" tell a clock or an eval, which is then not written twice.
void append_commented(std::string& out, std::size_t start, Game game) {
  const std::size_t moves_start = out.size();
  append_movetext(out, game, {}, {});
  const Game& told = read_again(std::string_view(out).substr(start));
  if (told.clocks == game.clocks) game.clocks.clear();
  for (std::size_t i = 0; i < std::min(told.evals.size(), game.evals.size()); ++i)
    if (told.evals[i] == game.evals[i]) game.evals[i].reset();
  for (PlyNote& note : game.notes) {
    if (note.index >= game.evals.size() || !game.evals[note.index]) continue;
    for (std::string& comment : note.comments)  // An eval that a newer one has replaced.
      erase_commands(comment, [](std::string_view name, std::string_view) { return name == "eval"; });
    std::erase(note.comments, "");
  }
  out.resize(moves_start);
  append_movetext(out, game, game.clocks, game.evals);
}

}  // namespace

void append_pgn(std::string& out, const Game& game) {
  const std::size_t start = out.size();
  append_tags(out, game);
  out += '\n';
  const auto has_comments = [](const PlyNote& note) {
    return !note.comments.empty() || !note.before.empty();
  };
  if (std::ranges::any_of(game.notes, has_comments) && !(game.clocks.empty() && game.evals.empty())) {
    append_commented(out, start, game);
  } else {
    append_movetext(out, game, game.clocks, game.evals);
  }
  out += "\n\n";
}

}  // namespace plypipe::inline formats
