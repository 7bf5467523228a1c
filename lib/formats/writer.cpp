#include "formats/writer.hpp"

#include <fmt/format.h>

#include <array>

#include "base/pen.hpp"
#include "chess/notation.hpp"
#include "formats/json/record.hpp"
#include "formats/pgn/movetext.hpp"
#include "formats/pgn/writer.hpp"
#include "games/shares.hpp"
#include "games/values.hpp"
#include "io/csv.hpp"
#include "io/json.hpp"

namespace plypipe::inline formats {
namespace {

void put_entry(Pen& pen, Eval eval) {
  if (eval.is_mate()) [[unlikely]] {
    (pen << "\"#").signed_number(eval.for_white);
    pen << '"';
  } else {
    pen.signed_number(eval.for_white);
  }
}

void put_entry(Pen& pen, ClockTime time) { put_seconds(pen, time); }

// This, append_tags and append_notes append JSON after the opening, or nothing for an empty list.
template <class T>
void append_list(std::string& out, std::string_view opening, const std::vector<std::optional<T>>& entries) {
  constexpr std::size_t kLongestEntry = 22;
  if (entries.empty()) return;
  Pen pen(out, opening.size() + kLongestEntry * entries.size());
  pen << opening << '[';
  for (const auto& entry : entries) {
    entry ? put_entry(pen, *entry) : void(pen << "null");
    pen << ',';
  }
  pen.at()[-1] = ']';
}

// A Pen that also writes strings, and makes more room for the few that have escapes.
class JsonPen {
 public:
  JsonPen(std::string& out, std::size_t plain_bytes) : out_(out), plain_bytes_(plain_bytes) {
    pen_.emplace(out, plain_bytes);
  }

  Pen& pen() { return *pen_; }
  void put_string(std::string_view text) {
    if (needs_no_escape(text)) [[likely]] {
      *pen_ << '"' << text << '"';
      return;
    }
    pen_.reset();
    append_json_string(out_, text);
    pen_.emplace(out_, plain_bytes_);
  }

 private:
  std::string& out_;
  std::size_t plain_bytes_;  // Enough for all that is written without escapes.
  std::optional<Pen> pen_;
};

void append_tags(std::string& out, std::string_view opening, const std::vector<Tag>& tags) {
  if (tags.empty()) return;
  std::size_t size = opening.size() + 1;
  for (const Tag& tag : tags) size += tag.name.size() + tag.value.size() + 6;
  JsonPen json(out, size);
  json.pen() << opening << '{';
  for (const Tag& tag : tags) {
    json.put_string(tag.name);
    json.pen() << ':';
    json.put_string(tag.value);
    json.pen() << ',';
  }
  json.pen().at()[-1] = '}';
}

[[gnu::noinline]] void append_notes(std::string& out, std::string_view opening, const Game& game) {
  if (game.notes.empty()) return;
  const auto list = [&out](std::string_view key, const auto& entries, const auto& to_json) {
    if (entries.empty()) return;
    out += fmt::format(",\"{}\":[", key);
    for (const auto& entry : entries) (out += to_json(entry)) += ',';
    out.back() = ']';
  };
  (out += opening) += '[';
  Position position = game.start;
  std::size_t played = 0;
  for (const PlyNote& note : game.notes) {
    out += fmt::format("{{\"ply\":{}", note.index + 1);
    list("before", note.before, json_string);
    list("signs", note.signs, [](Sign sign) { return std::to_string(static_cast<int>(sign)); });
    list("comments", note.comments, json_string);
    if (!note.shares.empty())
      out += fmt::format(",\"shares\":\"{}\"", shares_text(note.shares, position.chess960()));
    list("variations", note.variations, [&](const Variation& variation) {
      while (played < note.index) position.play(game.moves[played++]);
      return json_string(movetext_of(variation, position));
    });
    out += "},";
  }
  out.back() = ']';
}

void append_fields(std::string& out, const Game& game) {
  const std::string fen = !game.start.is_standard_start() || game.is_position ? to_fen(game.start) : "";
  std::size_t size = 256;
  for (const std::string* text : {&game.id, &game.white, &game.black, &game.date, &game.time_control,
                                  &game.termination, &game.eco, &fen})
    size += text->size();
  JsonPen json(out, size);
  const auto text = [&json](std::string_view key, std::string_view value) {
    if (value.empty()) return;
    json.pen() << key;
    json.put_string(value);
    json.pen() << ',';
  };
  const auto rating = [&json](std::string_view key, std::optional<int> value) {
    if (!value) return;
    (json.pen() << key).signed_number(*value);
    json.pen() << ',';
  };
  json.pen() << '{';
  text("\"id\":", game.id);
  text("\"white\":", game.white);
  text("\"black\":", game.black);
  rating("\"white_elo\":", game.white_elo);
  rating("\"black_elo\":", game.black_elo);
  text("\"result\":", result_text(game.result));
  text("\"date\":", game.date);
  text("\"time_control\":", game.time_control);
  text("\"termination\":", game.termination);
  text("\"eco\":", game.eco);
  if (game.start.chess960()) json.pen() << "\"chess960\":true,";
  text("\"fen\":", fen);
  json.pen() << "\"moves\":\"";
}

[[gnu::flatten]] void append_jsonl(std::string& out, const Game& game) {
  append_fields(out, game);
  append_uci(out, game.moves, game.start.chess960());
  out += '"';
  if (game.is_position) {
    Pen pen(out, 32);
    pen << ",\"eval\":";
    game.position_eval ? put_entry(pen, *game.position_eval) : void(pen << "null");
  }
  append_list(out, ",\"clocks\":", game.clocks);
  append_list(out, ",\"evals\":", game.evals);
  append_tags(out, ",\"tags\":", game.tags);
  append_notes(out, ",\"ply_notes\":", game);
  (out += game.other_json) += "}\n";
}

void append_csv(std::string& out, const Game& game) {
  const auto cell = [&out](std::string_view text) {
    append_csv_text(out, text);
    out += ',';
  };
  for (const std::string* text : {&game.id, &game.white, &game.black}) cell(*text);
  for (const Color color : {White, Black}) cell(game.elo(color) ? std::to_string(*game.elo(color)) : "");
  cell(result_text(game.result));
  for (const std::string* text : {&game.date, &game.time_control, &game.termination, &game.eco}) cell(*text);
  cell(game.start.chess960() ? "true" : "false");
  cell(game.start.is_standard_start() ? "" : to_fen(game.start));
  append_uci(out, game.moves, game.start.chess960());
  std::array<std::string, 5> json;
  append_list(json[0], "", game.clocks);
  append_list(json[1], "", game.evals);
  append_tags(json[2], "", game.is_position ? tags_with_position(game) : game.tags);
  append_notes(json[3], "", game);
  if (!game.other_json.empty()) json[4] = '{' + game.other_json.substr(1) + '}';
  for (const std::string& text : json) append_csv_text(out += ',', text);
  out += '\n';
}

}  // namespace

std::string_view format_header(GameFormat format) {
  if (format != GameFormat::Csv) return {};
  return "id,white,black,white_elo,black_elo,result,date,time_control,termination,eco,chess960,fen,moves,"
         "clocks,evals,tags,ply_notes,user_keys\n";
}

void append_game(std::string& out, const Game& game, GameFormat format) {
  switch (format) {
    case GameFormat::Jsonl: return append_jsonl(out, game);
    case GameFormat::Pgn: return append_pgn(out, game);
    case GameFormat::Csv: return append_csv(out, game);
  }
}

}  // namespace plypipe::inline formats
