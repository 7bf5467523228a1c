#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/range.hpp"

namespace plypipe::engine {

struct OptionSetting {
  std::string name, value;

  bool operator==(const OptionSetting&) const = default;
};

// An option as UCI declares it.
struct Option {
  std::string name, type, default_value;
  std::optional<std::int64_t> least, most;
  std::vector<std::string> choices;             // All that a combo takes, or suggestions for a string.
  std::function<void(std::string_view)> apply;  // Gets a checked value. May throw Error with the cause.
  std::optional<std::string> value;             // Once it has been set.

  // The value as the engine wants it spelled. Throws UsageError with the cause if it does not fit: another
  // program would ignore it in silence.
  std::string checked(std::string_view text) const;
  void set(std::string_view text);  // Throws likewise, and then changes nothing.
  std::string declaration() const;  // "option name ..."
};

// The options that an engine offers. A variable that one is bound to holds its default, and must outlive the
// table.
class OptionTable {
 public:
  void add(Option option) { options_.push_back(std::move(option)); }
  void check(std::string name, bool& target);
  void spin(std::string name, int& target, Range range);
  void spin(std::string name, int initial, Range range, std::function<void(int)> set);
  void text(std::string name, std::string_view initial, std::function<void(std::string_view)> set);
  void button(std::string name, std::function<void()> press);

  // Names ignore case, as UCI asks.
  Option* find(std::string_view name);
  const Option* find(std::string_view name) const { return const_cast<OptionTable*>(this)->find(name); }
  std::string_view value_of(std::string_view name) const;  // Empty if there is no such option.
  const std::vector<Option>& all() const { return options_; }

  // Tells the user how a value was understood.
  std::function<void(const std::string&)> remark = [](const std::string&) {};

 private:
  std::vector<Option> options_;
};

}  // namespace plypipe::engine
