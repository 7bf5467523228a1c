#include "games/writer.hpp"

#include <array>
#include <charconv>

#include "chess/notation.hpp"
#include "games/formats/pgn/writer.hpp"
#include "games/values.hpp"
#include "io/csv.hpp"
#include "io/json.hpp"

namespace plypipe::inline games {
namespace {

void append_eval(std::string& out, Eval eval) {
  std::array<char, 12> digits{};
  if (eval.is_mate()) out += "\"#";
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), eval.for_white).ptr);
  if (eval.is_mate()) out += '"';
}

// This and the next append JSON, or nothing for an empty list.
template <class T, class Append>
void append_list(std::string& out, const std::vector<std::optional<T>>& entries, const Append& append) {
  for (const auto& entry : entries) {
    out += &entry == entries.data() ? '[' : ',';
    if (entry) {
      append(out, *entry);
    } else {
      out += "null";
    }
  }
  if (!entries.empty()) out += ']';
}

void append_tags(std::string& out, const std::vector<Tag>& tags) {
  for (const Tag& tag : tags) {
    append_json_string(out += &tag == tags.data() ? '{' : ',', tag.name);
    append_json_string(out += ':', tag.value);
  }
  if (!tags.empty()) out += '}';
}

void append_jsonl(std::string& out, const Game& game) {
  const std::size_t start = out.size();
  const auto key = [&out](std::string_view name) -> std::string& {
    return ((out += ",\"") += name) += "\":";
  };
  const auto text = [&](std::string_view name, std::string_view value) {
    if (!value.empty()) append_json_string(key(name), value);
  };
  text("id", game.id);
  text("white", game.white);
  text("black", game.black);
  if (game.white_elo) key("white_elo") += std::to_string(*game.white_elo);
  if (game.black_elo) key("black_elo") += std::to_string(*game.black_elo);
  text("result", result_text(game.result));
  text("date", game.date);
  text("time_control", game.time_control);
  text("termination", game.termination);
  text("eco", game.eco);
  if (game.start.chess960()) key("chess960") += "true";
  if (!game.start.is_standard_start() || game.is_position) text("fen", to_fen(game.start));
  append_uci(key("moves") += '"', game.moves, game.start.chess960());
  out += '"';
  if (game.is_position)
    game.position_eval ? append_eval(key("eval"), *game.position_eval) : void(key("eval") += "null");
  if (!game.clocks.empty()) append_list(key("clocks"), game.clocks, append_seconds);
  if (!game.evals.empty()) append_list(key("evals"), game.evals, append_eval);
  if (!game.tags.empty()) append_tags(key("tags"), game.tags);
  (out += game.other_json) += "}\n";
  out[start] = '{';  // In place of the first key's comma.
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
  std::array<std::string, 3> json;
  append_list(json[0], game.clocks, append_seconds);
  append_list(json[1], game.evals, append_eval);
  append_tags(json[2], game.is_position ? tags_with_position(game) : game.tags);
  for (const std::string& text : json) append_csv_text(out += ',', text);
  out += '\n';
}

}  // namespace

std::string_view format_header(GameFormat format) {
  if (format != GameFormat::Csv) return {};
  return "id,white,black,white_elo,black_elo,result,date,time_control,termination,eco,chess960,fen,moves,"
         "clocks,evals,tags\n";
}

void append_game(std::string& out, const Game& game, GameFormat format) {
  switch (format) {
    case GameFormat::Jsonl: return append_jsonl(out, game);
    case GameFormat::Pgn: return append_pgn(out, game);
    case GameFormat::Csv: return append_csv(out, game);
  }
}

}  // namespace plypipe::inline games
