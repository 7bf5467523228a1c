#include "uci/option_table.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe {
namespace {

constexpr std::string_view kEmpty = "<empty>";  // How UCI writes the empty string.

}  // namespace

void OptionTable::check(std::string_view name, bool& target) {
  const auto set = [&target](std::string_view value) {
    const bool on = equal_ignoring_case(value, "true");
    if (!on && !equal_ignoring_case(value, "false")) throw Error(excerpt(value) + " is not true or false");
    target = on;
  };
  entries_.push_back({std::string(name), fmt::format("check default {}", target), set});
}

void OptionTable::spin(std::string_view name, int& target, Range range) {
  spin(name, target, range, [&target](int value) { target = value; });
}

void OptionTable::spin(std::string_view name, int initial, Range range, std::function<void(int)> set) {
  const auto read = [range, set = std::move(set)](std::string_view value) {
    const auto number = parse_number<int>(value);
    if (!number || !range.holds(*number))
      throw Error(
          fmt::format("{} is not a whole number from {} to {}", excerpt(value), range.least, range.most));
    set(*number);
  };
  entries_.push_back({std::string(name),
                      fmt::format("spin default {} min {} max {}", initial, range.least, range.most), read});
}

void OptionTable::text(std::string_view name, std::string_view initial, Setter set) {
  entries_.push_back({std::string(name), fmt::format("string default {}", initial.empty() ? kEmpty : initial),
                      [set = std::move(set)](std::string_view value) { set(value == kEmpty ? "" : value); }});
}

void OptionTable::button(std::string_view name, std::function<void()> press) {
  entries_.push_back(
      {std::string(name), "button", [press = std::move(press)](std::string_view) { press(); }});
}

const OptionTable::Entry* OptionTable::find(std::string_view name) const {
  for (const Entry& entry : entries_)
    if (equal_ignoring_case(entry.name, name)) return &entry;
  return nullptr;
}

bool OptionTable::has(std::string_view name) const { return find(name) != nullptr; }

void OptionTable::set(std::string_view name, std::string_view value) const {
  const Entry* entry = find(name);
  if (entry == nullptr) throw Error("there is no option " + excerpt(name));
  try {
    entry->set(value);
  } catch (const Error& error) {
    throw Error(entry->name, error.what());
  }
}

std::vector<std::string> OptionTable::declarations() const {
  std::vector<std::string> lines;
  lines.reserve(entries_.size());
  for (const Entry& entry : entries_)
    lines.push_back(fmt::format("option name {} type {}", entry.name, entry.type_and_default));
  return lines;
}

}  // namespace plypipe
