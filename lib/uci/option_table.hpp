#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/range.hpp"

namespace plypipe {

// The options that one of our engines offers. Each is bound to a variable, which holds its default and
// must outlive the table.
class OptionTable {
 public:
  using Setter = std::function<void(std::string_view)>;  // Throws Error with the cause.

  void check(std::string_view name, bool& target);
  void spin(std::string_view name, int& target, Range range);
  void spin(std::string_view name, int initial, Range range, std::function<void(int)> set);
  void text(std::string_view name, std::string_view initial, Setter set);
  void button(std::string_view name, std::function<void()> press);

  // Names ignore case, as UCI asks.
  bool has(std::string_view name) const;
  // Throws Error for an unknown name or a bad value, and then changes nothing.
  void set(std::string_view name, std::string_view value) const;

  std::vector<std::string> declarations() const;  // The "option name ..." lines.

 private:
  struct Entry {
    std::string name, type_and_default;
    Setter set;
  };

  const Entry* find(std::string_view name) const;

  std::vector<Entry> entries_;
};

}  // namespace plypipe
