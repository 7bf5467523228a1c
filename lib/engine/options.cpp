#include "engine/options.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe::engine {
namespace {

constexpr std::string_view kEmpty = "<empty>";  // How UCI writes the empty string.

}  // namespace

std::string Option::checked(std::string_view text) const {
  if (text.find_first_of("\r\n") != std::string_view::npos) throw UsageError("the value holds a line break");
  if (type == "button" && !text.empty()) throw UsageError("a button takes no value");
  if (type == "check") {
    if (equal_ignoring_case(text, "true") || equal_ignoring_case(text, "false")) return lower_case(text);
    throw UsageError(excerpt(text) + " is not true or false");
  }
  if (type == "combo") {
    for (const std::string& choice : choices)
      if (equal_ignoring_case(choice, text)) return choice;
    throw UsageError(excerpt(text) + " is not one of " + join(choices, ", "));
  }
  if (type != "spin") return std::string(text);
  const auto number = parse_number<std::int64_t>(text);
  const std::int64_t low = least.value_or(INT64_MIN), high = most.value_or(INT64_MAX);
  if (!number || *number < low || *number > high)
    throw UsageError(fmt::format("{} is not a whole number from {} to {}", excerpt(text), low, high));
  return std::to_string(*number);
}

void Option::set(std::string_view text) {
  std::string fitting = checked(text);
  apply(fitting);
  value = std::move(fitting);
}

std::string Option::declaration() const {
  std::string line = fmt::format("option name {} type {}", name, type);
  if (type != "button") line += " default " + default_value;
  if (least && most) line += fmt::format(" min {} max {}", *least, *most);
  if (type == "combo")
    for (const std::string& choice : choices) line += " var " + choice;
  return line;
}

void OptionTable::check(std::string name, bool& target) {
  add({.name = std::move(name),
       .type = "check",
       .default_value = target ? "true" : "false",
       .apply = [&target](std::string_view value) { target = value == "true"; }});
}

void OptionTable::spin(std::string name, int& target, Range range) {
  spin(std::move(name), target, range, [&target](int value) { target = value; });
}

void OptionTable::spin(std::string name, int initial, Range range, std::function<void(int)> set) {
  add({.name = std::move(name),
       .type = "spin",
       .default_value = std::to_string(initial),
       .least = range.least,
       .most = range.most,
       .apply = [set = std::move(set)](std::string_view value) { set(*parse_number<int>(value)); }});
}

void OptionTable::text(std::string name, std::string_view initial,
                       std::function<void(std::string_view)> set) {
  add({.name = std::move(name),
       .type = "string",
       .default_value = std::string(initial.empty() ? kEmpty : initial),
       .apply = [set = std::move(set)](std::string_view value) { set(value == kEmpty ? "" : value); }});
}

void OptionTable::button(std::string name, std::function<void()> press) {
  add({.name = std::move(name), .type = "button", .apply = [press = std::move(press)](std::string_view) {
         press();
       }});
}

Option* OptionTable::find(std::string_view name) {
  for (Option& option : options_)
    if (equal_ignoring_case(option.name, name)) return &option;
  return nullptr;
}

std::string_view OptionTable::value_of(std::string_view name) const {
  const Option* option = find(name);
  if (option == nullptr) return {};
  return option->value ? *option->value : option->default_value;
}

}  // namespace plypipe::engine
