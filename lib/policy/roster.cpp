#include "policy/roster.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/encoding.hpp"

namespace plypipe::policy {
namespace {

// A name of the form "Surname, Given Names", in one letter case and without the digits that databases add.
struct PersonName {
  std::string surname, given, initials;

  explicit PersonName(std::string_view name) {
    const std::string folded = fold_case(name);
    const std::size_t comma = std::min(folded.find(','), folded.size());
    surname = trim(std::string_view(folded).substr(0, comma));
    for (const std::string_view word :
         split_words(std::string_view(folded).substr(comma + (comma < folded.size())))) {
      initials += word.front();
      given += word;
    }
    std::erase_if(given, [](char c) { return c == '.' || (c >= '0' && c <= '9'); });
  }

  bool abbreviates(const PersonName& full) const {
    return surname == full.surname && !given.empty() &&
           (full.given.starts_with(given) || full.initials == given);
  }
};

}  // namespace

Roster Roster::of_people(const std::vector<std::string>& names) {
  const std::vector<PersonName> parsed(names.begin(), names.end());
  const auto fuller = [&](std::size_t name) {
    for (std::size_t other = 0; other < names.size(); ++other)
      if (parsed[name].abbreviates(parsed[other]) &&
          (other < name || parsed[name].given != parsed[other].given))
        return other;
    return name;
  };
  Roster roster;
  for (std::size_t name = 0; name < names.size(); ++name) {
    std::size_t fullest = name;
    while (fuller(fullest) != fullest) fullest = fuller(fullest);
    roster.add_spelling(roster.add(names[fullest]), names[name]);
  }
  return roster;
}

std::size_t Roster::add(const std::string& name) {
  if (const auto known = find(name)) return *known;
  if (names_.size() == kLargest)
    throw Error(fmt::format("a model cannot know more than {} players", kLargest));
  by_folded_.emplace(fold_case(name), names_.size());
  names_.push_back(name);
  spellings_.emplace_back();
  return names_.size() - 1;
}

void Roster::add_spelling(std::size_t player, const std::string& spelling) {
  if (by_folded_.emplace(fold_case(spelling), player).second) spellings_[player].push_back(spelling);
}

std::vector<std::string> Roster::every_spelling() const {
  std::vector<std::string> all = names_;
  for (const auto& others : spellings_) all.insert(all.end(), others.begin(), others.end());
  return all;
}

std::optional<std::size_t> Roster::find(std::string_view name) const {
  const auto found = by_folded_.find(fold_case(name));
  return found == by_folded_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> Roster::candidates(std::string_view name) const {
  if (const auto exact = find(name)) return {names_[*exact]};
  if (names_.empty()) throw Error("the model knows no player by name");
  const std::string surname = fold_case(name) + ',';
  std::vector<std::string> choices;
  for (const std::string& known : names_)
    if (fold_case(known).starts_with(surname)) choices.push_back(known);
  if (choices.empty())
    throw Error(fmt::format("the model knows no player {}; 'modeluci players' lists its {}", excerpt(name),
                            names_.size()));
  return choices;
}

std::size_t Roster::choose(std::string_view name) const { return find(candidates(name).front()).value_or(0); }

}  // namespace plypipe::policy
