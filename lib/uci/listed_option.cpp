#include "uci/listed_option.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe {
namespace {

std::string one_of(const std::vector<std::string>& choices, std::string_view value) {
  std::string listed;
  for (const std::string& choice : choices) {
    if (equal_ignoring_case(choice, value)) return choice;
    listed.append(listed.empty() ? "" : ", ").append(choice);
  }
  throw UsageError(fmt::format("{} is not one of {}", excerpt(value), listed));
}

}  // namespace

std::string ListedOption::checked(std::string_view value) const {
  if (value.find_first_of("\r\n") != std::string_view::npos) throw UsageError("the value holds a line break");
  if (type == "check") return one_of({"true", "false"}, value);
  if (type == "combo") return one_of(choices, value);
  if (type == "button" && !value.empty()) throw UsageError("a button takes no value");
  if (type != "spin") return std::string(value);

  const auto number = parse_number<std::int64_t>(value);
  if (!number) throw UsageError(excerpt(value) + " is not a whole number");
  const std::int64_t low = least.value_or(INT64_MIN), high = most.value_or(INT64_MAX);
  if (*number < low || *number > high)
    throw UsageError(fmt::format("{} is outside its range, {} to {}", *number, low, high));
  return std::to_string(*number);
}

std::optional<ListedOption> parse_listed_option(std::string_view line) {
  if (take_word(line) != "option" || take_word(line) != "name") return std::nullopt;
  ListedOption option;
  std::string least, most;
  // Names and values may hold spaces, and a name may hold any keyword but "type".
  std::string* field = &option.name;
  for (const std::string_view word : split_words(line)) {
    if (field == &option.name && word == "type") {
      field = &option.type;
    } else if (field == &option.type && word == "default") {
      field = &option.default_value;
    } else if (option.type == "spin" && (word == "min" || word == "max")) {
      field = word == "min" ? &least : &most;
    } else if (option.type == "combo" && word == "var") {
      field = &option.choices.emplace_back();
    } else {
      field->append(field->empty() ? "" : " ").append(word);
    }
  }
  if (option.name.empty() || option.type.empty()) return std::nullopt;
  option.least = parse_number<std::int64_t>(least);
  option.most = parse_number<std::int64_t>(most);
  return option;
}

}  // namespace plypipe
