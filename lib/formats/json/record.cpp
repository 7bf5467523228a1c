#include "formats/json/record.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include "base/text.hpp"
#include "games/values.hpp"
#include "io/csv.hpp"
#include "io/encoding.hpp"
#include "io/json.hpp"

namespace plypipe::inline formats {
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

// Removes a string in either kind of quotes from the text, and appends it as JSON.
void move_string(std::string_view& text, std::string& json) {
  const char quote = text.front();
  json += '"';
  std::size_t at = 1;
  for (; at < text.size() && text[at] != quote; ++at) {
    const std::string_view next = text.substr(at, 2);
    json += next == "\\'"     ? "'"
            : next == "\\x"   ? "\\u00"
            : text[at] == '"' ? "\\\""
                              : next.substr(0, text[at] == '\\' ? 2 : 1);
    at += text[at] == '\\' ? 1 : 0;
  }
  if (at < text.size()) json += '"';
  text.remove_prefix(std::min(at + 1, text.size()));
}

// The result lives until the thread's next call.
Member parse(std::string_view padded) {
  thread_local simdjson::dom::parser parser;
  const Member parsed = parser.parse(padded.data(), padded.size(), false);
  return is_there(parsed) ? parsed : parser.parse(mended_json(padded));
}

Member parse_cell(std::string_view text) {
  std::string storage;
  return parse(padded_copy(text, storage));
}

void add_cells(const std::string& name, element value, const FieldNames& names, std::vector<Cell>& cells) {
  const auto members = as<object>(member_of(value));
  if (members && names.meaning_of(name).column != Column::Tags) {
    cells.push_back({.name = name, .holds_others = true});
    for (const auto [key, inner] : *members) add_cells(name + '.' + std::string(key), inner, names, cells);
  } else {
    cells.push_back({name, text_of(member_of(value))});
  }
}

std::optional<Eval> score_in(const Member& entry, std::string_view key) {
  return is_there(entry["mate"]) && !entry["mate"].is_null()
             ? parse_centipawns_eval(std::string("#").append(text_of(entry["mate"])))
             : parse_centipawns_eval(text_of(entry[key]));
}

template <class T>
T note_value(element value, std::string_view key) {
  if (const auto typed = as<T>(member_of(value))) return *typed;
  throw Error(fmt::format("\"ply_notes\" has {} for its {}", excerpt(simdjson::minify(value)), key));
}

void read_note(element entry, GameBuilder& builder) {
  const auto members = note_value<object>(entry, "entry");
  const std::uint64_t ply = parse_number<std::uint32_t>(text_of(members["ply"])).value_or(0);
  if (ply == 0) throw Error("an entry of \"ply_notes\" has no ply, counted from 1");
  if (const std::string shares = text_of(members["shares"]); !shares.empty())
    builder.notes().read_shares(ply - 1, shares);
  if (!builder.detail().notes) return;
  PlyNote& note = note_at(builder.game().notes, ply - 1);
  for (const auto [key, list] : members) {
    if (key == "ply" || key == "shares" || list.is_null()) continue;
    for (const element value : note_value<array>(list, key)) {
      if (key == "signs") {
        note.signs.push_back(
            Sign(std::min<std::uint64_t>(note_value<std::uint64_t>(value, key), UINT16_MAX)));
      } else if (key == "variations") {
        note.variations.push_back({.text = std::string(note_value<std::string_view>(value, key))});
      } else if (key == "before" || key == "comments") {
        (key == "before" ? note.before : note.comments)
            .emplace_back(note_value<std::string_view>(value, key));
      } else {
        throw Error(fmt::format("\"ply_notes\" has the unknown key {}", excerpt(key)));
      }
    }
  }
}

}  // namespace

std::optional<std::vector<Cell>> cells_of_record(std::string_view padded, const FieldNames& names) {
  const auto record = as<object>(parse(padded));
  if (!record) return std::nullopt;
  std::vector<Cell> cells;
  cells.reserve(32);
  for (const auto [key, value] : *record) {
    const std::size_t first = cells.size();
    add_cells(std::string(key), value, names, cells);
    if (is_own_name(key) && key != "eval") continue;  // It never passes through.
    std::string& json = cells[first].json += ',';
    append_json_string(json, key);
    (json += ':') += simdjson::minify(value);
  }
  return cells;
}

std::string mended_json(std::string_view original) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kConstants{{{"NaN", "null"},
                                                                                     {"nan", "null"},
                                                                                     {"Infinity", "null"},
                                                                                     {"-Infinity", "null"},
                                                                                     {"None", "null"},
                                                                                     {"True", "true"},
                                                                                     {"False", "false"}}};
  std::string utf8, json;
  append_utf8(utf8, original);
  for (std::string_view text = utf8; !text.empty();) {
    if (text.front() == '"' || text.front() == '\'') {
      move_string(text, json);
      continue;
    }
    const auto* constant =
        std::ranges::find_if(kConstants, [text](auto pair) { return text.starts_with(pair.first); });
    json += constant != kConstants.end() ? constant->second : text.substr(0, 1);
    text.remove_prefix(constant != kConstants.end() ? constant->first.size() : 1);
  }
  return json;
}

bool is_valid_json(std::string_view padded) { return is_there(parse(padded)); }

bool add_nested_cells(const std::string& name, std::string_view text, const FieldNames& names,
                      std::vector<Cell>& cells) {
  const Member parsed = parse_cell(text);
  if (parsed.is_object()) add_cells(name, parsed.value_unsafe(), names, cells);
  return parsed.is_object();
}

void read_json_tags(std::string_view text, GameBuilder& builder) {
  const auto members = as<object>(parse_cell(text));
  if (!members) return builder.fail(Fault::Malformed, "\"tags\" is not an object");
  for (const auto [name, value] : *members) builder.set_tag(name, text_of(member_of(value)));
}

bool read_user_keys(std::string_view text, GameBuilder& builder) {
  if (text.empty()) return true;
  const auto members = as<object>(parse_cell(text));
  if (!members) return false;
  for (const auto [key, value] : *members)
    if (is_own_name(key) && key != "eval") return false;
  const std::string all = simdjson::minify(*members);
  if (builder.detail().tags && members->size() > 0)
    (builder.game().other_json += ',') += all.substr(1, all.size() - 2);
  return true;
}

[[gnu::noinline]] void read_json_notes(std::string_view text, GameBuilder& builder) {
  if (text.empty() || !builder.detail().shares) return;
  const auto entries = as<array>(parse_cell(text));
  if (!entries) return builder.fail(Fault::Malformed, "\"ply_notes\" is not a list");
  try {
    for (const element entry : *entries) read_note(entry, builder);
  } catch (const Error& error) {
    builder.fail(Fault::Malformed, error.what());
  }
}

std::vector<Tag> keys_as_tags(const Game& game) {
  std::vector<Tag> tags;
  if (game.other_json.empty()) return tags;
  const auto is_taken = [&](const std::string& name) {
    return names_a_field(tag_key(name)) || !game.tag(name).empty();
  };
  if (const auto members = as<object>(parse_cell('{' + game.other_json.substr(1) + '}')))
    for (const auto [key, value] : *members) {
      Tag& tag = tags.emplace_back(Tag{std::string(key), text_of(member_of(value))});
      while (is_taken(tag.name)) tag.name += '_';
    }
  return tags;
}

std::vector<std::optional<Eval>> read_lichess_analysis(std::string_view text) {
  std::vector<std::optional<Eval>> evals;
  if (const auto entries = as<array>(parse_cell(text)))
    for (const element entry : *entries) evals.push_back(score_in(member_of(entry), "eval"));
  return evals;
}

PositionFacts read_lichess_evals(std::string_view text) {
  PositionFacts facts;
  const auto searches = as<array>(parse_cell(text));
  if (!searches) return facts;
  for (double deepest = -1; const element search : *searches) {
    const double depth = as<double>(search["depth"]).value_or(0);
    if (depth <= deepest) continue;
    deepest = depth;
    const Member line = search["pvs"].at(0);
    facts = {score_in(line, "cp"), text_of(line["line"])};
  }
  return facts;
}

}  // namespace plypipe::inline formats
