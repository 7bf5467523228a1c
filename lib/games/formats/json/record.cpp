#include "games/formats/json/record.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include "base/text.hpp"
#include "games/builder.hpp"
#include "games/formats/pgn/parser.hpp"
#include "games/values.hpp"
#include "io/encoding.hpp"
#include "io/json.hpp"

namespace plypipe::inline games {
namespace {

using simdjson::dom::array;
using simdjson::dom::element;
using simdjson::dom::object;
using Member = simdjson::simdjson_result<element>;

static_assert(kPadding >= simdjson::SIMDJSON_PADDING);

bool is_there(const Member& member) { return member.error() == simdjson::SUCCESS; }

Member member_of(element value) { return {element(value)}; }

template <class T>
std::optional<T> as(const Member& member) {
  T value{};
  if (member.get(value) != simdjson::SUCCESS) return std::nullopt;
  return value;
}

// A string's text, or any other value as JSON. Empty if it is null or missing.
std::string text_of(const Member& member) {
  if (const auto text = as<std::string_view>(member)) return std::string(*text);
  if (const auto whole = as<std::int64_t>(member)) return std::to_string(*whole);
  if (const auto number = as<double>(member)) return fmt::format("{}", *number);  // 300.0 becomes 300.
  return !is_there(member) || member.is_null() ? "" : simdjson::minify(member.value_unsafe());
}

std::optional<double> number_of(const Member& member) {
  const auto text = as<std::string_view>(member);
  return text ? parse_number<double>(trim(*text)) : as<double>(member);
}

// Mends what programs write that JSON forbids: text that is not UTF-8, and Python's NaN for no value.
std::string mended(std::string_view text) {
  std::string json;
  append_utf8(json, text);
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '"') in_string = !in_string;
    if (!in_string && std::string_view(json).substr(at).starts_with("NaN")) json.replace(at, 3, "null");
    if (json[at] == '\\') ++at;
  }
  return json;
}

// The result lives until the thread's next call.
Member parse(std::string_view padded) {
  thread_local simdjson::dom::parser parser;
  const Member parsed = parser.parse(padded.data(), padded.size(), false);
  return is_there(parsed) ? parsed : parser.parse(mended(padded));
}

void read_tags(const Member& tags, GameBuilder& builder) {
  const auto members = as<object>(tags);
  if (!members) return builder.fail(Fault::Malformed, "\"tags\" is not an object");
  for (const auto [name, value] : *members) builder.set_tag(name, text_of(member_of(value)));
}

// Fills a list that has an entry a ply. `read` gives nothing for an entry that it does not understand.
template <class T, class Read>
void read_by_ply(const Member& list, std::string_view name, GameBuilder& builder,
                 std::vector<std::optional<T>>& out, const Read& read) {
  if (!is_there(list) || list.is_null()) return;
  const auto entries = as<array>(list);
  if (!entries || (entries->size() != 0 && entries->size() != builder.game().moves.size()))
    return builder.fail(Fault::Malformed, fmt::format("\"{}\" needs one entry for each of the {} plies", name,
                                                      builder.game().moves.size()));
  out.clear();
  for (const element entry : *entries) {
    const bool missing = entry.is_null();
    const Member member = member_of(entry);
    out.push_back(missing ? std::nullopt : read(member));
    if (!missing && !out.back())
      builder.fail(Fault::Malformed, fmt::format("\"{}\" holds {}", name, excerpt(text_of(member))));
  }
}

std::optional<ClockTime> read_clock(const Member& entry) {
  return clock_of_seconds(number_of(entry).value_or(-1));
}

std::optional<Eval> read_eval(const Member& entry) {
  const auto whole = as<std::int64_t>(entry);
  if (whole && *whole == static_cast<std::int16_t>(*whole))
    return Eval{.for_white = static_cast<std::int32_t>(*whole)};
  return parse_centipawns_eval(text_of(entry));
}

// Moves come as one text, or as a list of words.
std::string_view read_move_text(const Member& moves, std::string& storage, GameBuilder& builder) {
  if (const auto text = as<std::string_view>(moves)) return *text;
  if (const auto words = as<array>(moves)) {
    for (const element word : *words) storage += text_of(member_of(word)) + ' ';
  } else if (is_there(moves) && !moves.is_null()) {
    builder.fail(Fault::Malformed, "\"moves\" is not text");
  }
  return storage;
}

std::string_view tag_of_own_field(std::string_view key) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kFields{{
      {"id", "GameId"},
      {"white", "White"},
      {"black", "Black"},
      {"white_elo", "WhiteElo"},
      {"black_elo", "BlackElo"},
      {"date", "Date"},
      {"time_control", "TimeControl"},
      {"termination", "Termination"},
      {"eco", "ECO"},
      {"fen", "FEN"},
  }};
  for (const auto& [field, tag] : kFields)
    if (field == key) return tag;
  return {};
}

void read_own_record(const object& record, GameSink& sink) {
  GameBuilder& builder = sink.builder();
  Game& game = builder.game();
  for (const auto [key, value] : record) {
    const bool is_null = value.is_null();
    const Member member = member_of(value);
    if (const auto tag = tag_of_own_field(key); !tag.empty()) {
      builder.set_tag(tag, text_of(member));
    } else if (key == "result") {
      const std::string text = text_of(member);
      const auto result = means_unknown(text) ? Result::Unknown : parse_result(trim(text));
      if (!result) builder.fail(Fault::Malformed, excerpt(text) + " is not a result");
      game.result = result.value_or(Result::Unknown);
    } else if (key == "chess960") {
      if (!is_null && !value.is_bool())
        builder.fail(Fault::Malformed, "\"chess960\" is neither true nor false");
      if (as<bool>(member).value_or(false)) builder.set_tag("Variant", "Chess960");
    } else if (key == "tags") {
      if (!is_null) read_tags(member, builder);
    } else if (key != "moves" && key != "clocks" && key != "evals" && builder.detail().tags) {
      append_json_string(game.other_json += ',', key);
      (game.other_json += ':') += simdjson::minify(value);
    }
  }
  if (!is_there(record["moves"])) builder.fail(Fault::Malformed, "the record has no \"moves\"");
  std::string storage;
  if (!read_embedded_game(read_move_text(record["moves"], storage, builder), sink)) return;
  read_by_ply(record["clocks"], "clocks", builder, game.clocks, read_clock);
  read_by_ply(record["evals"], "evals", builder, game.evals, read_eval);
}

void read_lichess_player(const Member& player, const std::string& color, GameBuilder& builder) {
  const std::string level = text_of(player["aiLevel"]);
  for (const Member& name : {player["userId"], player["name"], player["user"]["id"], player["user"]["name"]})
    builder.set_tag(color, text_of(name));
  if (!level.empty()) builder.set_tag(color, "lichess AI level " + level);
  builder.set_tag(color + "Elo", text_of(player["rating"]));
  builder.set_tag(color + "Title", text_of(player["user"]["title"]));
  if (const auto change = number_of(player["ratingDiff"]))
    builder.set_tag(color + "RatingDiff", fmt::format("{:+}", *change));
}

void read_lichess_record(const object& record, GameSink& sink) {
  GameBuilder& builder = sink.builder();
  Game& game = builder.game();
  builder.set_tag("GameId", text_of(record["id"]));
  if (const auto rated = as<bool>(record["rated"]))
    builder.set_tag("Event", fmt::format("{} {} game", *rated ? "Rated" : "Casual", text_of(record["perf"])));
  const double created = number_of(record["createdAt"]).value_or(0);
  builder.set_tag("Date", date_of_timestamp(created));
  builder.set_tag("UTCTime", time_of_timestamp(created));
  read_lichess_player(record["players"]["white"], "White", builder);
  read_lichess_player(record["players"]["black"], "Black", builder);
  if (const Member clock = record["clock"]; is_there(clock["initial"]))
    builder.set_tag("TimeControl",
                    fmt::format("{}+{}", text_of(clock["initial"]), text_of(clock["increment"])));
  else if (text_of(record["speed"]) == "correspondence")
    builder.set_tag("TimeControl", "-");
  builder.set_tag("ECO", text_of(record["opening"]["eco"]));
  builder.set_tag("Opening", text_of(record["opening"]["name"]));
  builder.set_tag("Variant", text_of(record["variant"]));
  builder.set_tag("FEN", text_of(record["initialFen"]));
  game.result = parse_winner(text_of(record["winner"])).value_or(Result::Unknown);
  apply_lichess_status(text_of(record["status"]), builder);

  const Member moves = is_there(record["moves"]) ? record["moves"] : record["pgn"];
  if (!is_there(moves))
    builder.fail(Fault::Malformed, "the record has no \"moves\"; export it with moves=true");
  std::string storage;
  if (!read_embedded_game(read_move_text(moves, storage, builder), sink)) return;

  // These lists may be an entry short (no analysis of a mate) or long (the clock at a resignation).
  if (const auto clocks = as<array>(record["clocks"])) {
    game.clocks.clear();
    for (const element centiseconds : *clocks)
      game.clocks.push_back(clock_of_seconds(number_of(member_of(centiseconds)).value_or(-1) / 100));
  }
  if (const auto analysis = as<array>(record["analysis"])) {
    game.evals.clear();
    for (const element entry : *analysis)
      game.evals.push_back(is_there(entry["mate"]) ? parse_centipawns_eval('#' + text_of(entry["mate"]))
                                                   : read_eval(entry["eval"]));
  }
}

// The PGN inside the record has the last word.
void read_chesscom_record(const object& record, GameSink& sink) {
  GameBuilder& builder = sink.builder();
  builder.set_tag("Link", text_of(record["url"]));
  builder.set_tag("TimeControl", text_of(record["time_control"]));
  builder.set_tag("Date", date_of_timestamp(number_of(record["end_time"]).value_or(0)));
  builder.set_tag("Variant", text_of(record["rules"]));
  builder.set_tag("FEN", text_of(record["initial_setup"]));
  for (const std::string color : {"White", "Black"}) {
    builder.set_tag(color, text_of(record[lower_case(color)]["username"]));
    builder.set_tag(color + "Elo", text_of(record[lower_case(color)]["rating"]));
  }
  const std::string pgn = text_of(record["pgn"]);
  if (read_embedded_game(pgn, sink) && pgn.empty())
    builder.fail(Fault::Malformed, "the record has no \"pgn\"");
}

}  // namespace

bool read_json_record(std::string_view text, GameSink& sink) {
  GameBuilder& builder = sink.builder();
  builder.reset();
  const Member parsed = parse(text);
  const auto record = as<object>(parsed);
  if (!record) {
    builder.fail(Fault::Malformed,
                 is_there(parsed) ? "not a JSON object" : "not valid JSON, or cut off: " + excerpt(text));
    return false;
  }
  if (parsed["players"]["white"].is_object() && !is_there(parsed["result"])) {
    read_lichess_record(*record, sink);
  } else if (!is_there(parsed["moves"]) && (is_there(parsed["pgn"]) || is_there(parsed["rules"]))) {
    read_chesscom_record(*record, sink);
  } else {
    read_own_record(*record, sink);
  }
  return true;
}

void read_json_tags(std::string_view text, GameBuilder& builder) {
  std::string storage;
  read_tags(parse(padded_copy(text, storage)), builder);
}

bool is_valid_json(std::string_view padded) { return is_there(parse(padded)); }

}  // namespace plypipe::inline games
