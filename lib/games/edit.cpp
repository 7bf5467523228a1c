#include "games/edit.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "games/values.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline games {
namespace {

enum class Field {
  Id,
  White,
  Black,
  WhiteElo,
  BlackElo,
  Result,
  Date,
  TimeControl,
  Termination,
  Eco,
  Clocks,
  Evals,
  Tags,
  Keys,
  Comments,
  Signs,
  Shares,
  Variations,
};
constexpr std::array<std::string_view, 18> kFieldNames{
    "id",  "white",  "black", "white_elo", "black_elo", "result",   "date",  "time_control", "termination",
    "eco", "clocks", "evals", "tags",      "keys",      "comments", "signs", "shares",       "variations"};
constexpr std::string_view kTagPrefix = "tags.";

template <class T>
Edit assigning(T Game::* member, std::type_identity_t<T> value) {
  return [member, value = std::move(value)](Game& game) { game.*member = value; };
}

// chess.com's termination names the winner.
Edit renaming(Color color, const std::string& name) {
  return [color, name](Game& game) {
    std::string& old = color == White ? game.white : game.black;
    const std::size_t at = (' ' + lower_case(game.termination) + ' ').find(' ' + lower_case(old) + ' ');
    if (!old.empty() && at != std::string::npos)
      game.termination.replace(at, old.size(), !name.empty() ? name : color == White ? "White" : "Black");
    old = name;
  };
}

// The comments that the list was read from would bring it back.
template <class T>
Edit dropping_list(T Game::* list, std::string_view commands) {
  return [list, names = split_words(commands)](Game& game) {
    (game.*list).clear();
    edit_comments(game.notes, [&names](std::string& comment) {
      erase_commands(comment, [&names](std::string_view name, std::string_view) {
        return std::ranges::count(names, name) > 0;
      });
    });
  };
}

template <class T>
void clear_in(Notes& notes, T PlyNote::* member) {
  for (PlyNote& note : notes) {
    (note.*member).clear();
    for (Variation& variation : note.variations) clear_in(variation.notes, member);
  }
  remove_empty(notes);
}

template <class T>
Edit clearing(T PlyNote::* member) {
  return [member](Game& game) { clear_in(game.notes, member); };
}

Edit assigning_tag(std::string name, std::string value) {
  return [tag = Tag{std::move(name), std::move(value)}](Game& game) {
    std::erase_if(game.tags, [&](const Tag& old) { return old.name == tag.name; });
    if (!tag.value.empty()) game.tags.push_back(tag);
  };
}

}  // namespace

Edit dropping(std::string_view field) { return setting(field, ""); }

Edit setting(std::string_view field, std::string_view value) {
  std::string name, text;
  append_utf8(name, field);
  append_utf8(text, trim(value));
  if (name.starts_with(kTagPrefix) && name != kTagPrefix)
    return assigning_tag(name.substr(kTagPrefix.size()), text);

  const auto require = [&](bool understood) {
    if (!understood && !text.empty()) throw UsageError(name + " cannot be set to " + excerpt(text));
  };
  const auto which = one_of<Field>(kFieldNames, name);
  switch (which) {
    case Field::Id: return assigning(&Game::id, text);
    case Field::White: return renaming(White, text);
    case Field::Black: return renaming(Black, text);
    case Field::TimeControl: return assigning(&Game::time_control, text);
    case Field::Termination: return assigning(&Game::termination, text);
    case Field::Eco: return assigning(&Game::eco, text);
    case Field::WhiteElo:
    case Field::BlackElo:
      require(parse_rating(text).has_value());
      return assigning(which == Field::WhiteElo ? &Game::white_elo : &Game::black_elo, parse_rating(text));
    case Field::Result:
      require(parse_result(text).has_value());
      return assigning(&Game::result, parse_result(text).value_or(Result::Unknown));
    case Field::Date: require(!parse_date(text).empty()); return assigning(&Game::date, parse_date(text));
    default: break;
  }
  require(false);
  switch (which) {
    case Field::Clocks: return dropping_list(&Game::clocks, "clk clkc emt");
    case Field::Evals: return dropping_list(&Game::evals, "eval evp");
    case Field::Keys: return assigning(&Game::other_json, {});
    case Field::Comments:
      return [](Game& game) { edit_comments(game.notes, [](std::string& words) { words.clear(); }); };
    case Field::Signs: return clearing(&PlyNote::signs);
    case Field::Shares: return clearing(&PlyNote::shares);
    case Field::Variations: return clearing(&PlyNote::variations);
    default: return assigning(&Game::tags, {});
  }
}

}  // namespace plypipe::inline games
