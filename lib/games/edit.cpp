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
  Tags
};
constexpr std::array<std::string_view, 13> kFieldNames{
    "id",           "white",       "black", "white_elo", "black_elo", "result", "date",
    "time_control", "termination", "eco",   "clocks",    "evals",     "tags"};
constexpr std::string_view kTagPrefix = "tags.";

template <class T>
Edit assigning(T Game::* member, std::type_identity_t<T> value) {
  return [member, value = std::move(value)](Game& game) { game.*member = value; };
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
  switch (const auto which = one_of<Field>(kFieldNames, name)) {
    case Field::Id: return assigning(&Game::id, text);
    case Field::White: return assigning(&Game::white, text);
    case Field::Black: return assigning(&Game::black, text);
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
    case Field::Clocks: require(false); return assigning(&Game::clocks, {});
    case Field::Evals: require(false); return assigning(&Game::evals, {});
    case Field::Tags: break;
  }
  require(false);
  return assigning(&Game::tags, {});
}

}  // namespace plypipe::inline games
