#include "steps/variables.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace plypipe::steps {
namespace {

std::string plain(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char c) { return c == '-' || c == '_'; });
  return letters;
}

// Whether they differ in one letter at most, or in the order of two.
bool are_near(std::string a, std::string b) {
  if (a.size() < b.size()) std::swap(a, b);
  if (a == b || b.size() < 3) return a == b;
  const std::size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  if (a.size() > b.size()) return a.erase(at, 1) == b;
  if (a.substr(at + 1) == b.substr(at + 1)) return true;
  std::swap(a[at], a[at + 1]);
  return a == b;
}

bool is_used(const std::string& name, const std::string& makefile) {
  return std::ranges::any_of(
      std::initializer_list<std::string>{'(' + name + ')', '(' + name + ':', ',' + name + ')'},
      [&](const std::string& use) { return makefile.find(use) != std::string::npos; });
}

}  // namespace

std::vector<Misspelling> misspelt_variables(const std::vector<std::string>& given,
                                            const std::vector<std::string>& makefile_texts) {
  std::set<std::string> settings;
  for (const std::string& text : makefile_texts) {
    for (std::string_view line : split(text, '\n')) {
      const std::string_view name = take_word(line);
      if (take_word(line) == "?=") settings.emplace(name);
    }
  }
  std::vector<Misspelling> slips;
  for (const std::string& name : given) {
    const auto ours = std::ranges::find_if(
        settings, [&](const std::string& setting) { return are_near(plain(name), plain(setting)); });
    if (ours != settings.end() && !settings.contains(name) && !is_used(name, makefile_texts.front()))
      slips.push_back({name, *ours});
  }
  return slips;
}

}  // namespace plypipe::steps
