#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace plypipe::policy {

// The players that a model knows.
class Roster {
 public:
  static constexpr std::size_t kLargest = 4096;

  // One entry for each person: "Short,N" becomes another spelling of "Short, Nigel D". A short name that fits
  // several goes to the earliest of them.
  static Roster of_people(const std::vector<std::string>& names);

  const std::vector<std::string>& names() const { return names_; }
  std::vector<std::string> every_spelling() const;
  const std::vector<std::string>& other_spellings(std::size_t player) const { return spellings_[player]; }

  std::size_t add(const std::string& name);  // Finds one that is there already.
  void add_spelling(std::size_t player, const std::string& spelling);
  std::optional<std::size_t> find(std::string_view name) const;  // In any spelling and letter case.

  // The names that this one could mean: that which `find` gives, or else all of that surname. Throws Error if
  // there is none.
  std::vector<std::string> candidates(std::string_view name) const;
  std::size_t choose(std::string_view name) const;  // The first of those.

 private:
  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> spellings_;
  std::unordered_map<std::string, std::size_t> by_folded_;
};

}  // namespace plypipe::policy
