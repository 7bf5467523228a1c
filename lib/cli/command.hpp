#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "cli/paths.hpp"
#include "io/failure_mark.hpp"
#include "io/output.hpp"
#include "io/run_outputs.hpp"

namespace plypipe::cli {

struct ToolInfo {
  std::string_view name;
  std::string_view operands = "[FILE...]";  // Empty for a tool that takes none.
  std::string_view summary;
  std::string_view example;
};

// Throws UsageError unless the text is a number from `least` to `most`.
template <class T>
T number_in_range(std::string_view text, T least, T most);

// A tool's command line. Declare the options, bound to variables that hold their defaults, then parse.
// An option's name is "long" or "long,s". --help, --version, --list-options and --quiet are always there.
class Command {
 public:
  using Reader = std::function<void(std::string_view)>;

  Command(ToolInfo tool, std::vector<std::string> arguments);  // Guards stdout until `succeed`.

  void flag(std::string_view name, bool& target, std::string_view help);
  void text(std::string_view name, std::string_view value_name, std::string& target, std::string_view help);

  // The operands, and the values of options that take a FILE or a MODEL, are inputs, except for these.
  // `parse` refuses an output that would destroy another file of the command line.
  void output(std::string_view value_name, std::string& path, std::string_view help);  // -o, --output
  void side_output(std::string_view name, std::string& path, std::string_view help);
  // One that `parse` opens, and that takes its place only if the tool succeeds.
  void side_output(std::string_view name, std::shared_ptr<Output>& file, std::string_view help);

  // The options whose files the output is a new version of, and so may replace; kOperands is one of them.
  static constexpr std::string_view kOperands{};
  void rewrites(std::vector<std::string_view> options) { rewritten_ = std::move(options); }
  // Endings that the output's name may have, beside those that --to or --format choose.
  void writes(std::vector<std::string_view> formats) { formats_ = std::move(formats); }

  // `read` gets the value, and throws UsageError with the cause; the option's name is added to it.
  void custom(std::string_view name, std::string_view value_name, Reader read, std::string_view help);
  // The same for an option that may be given many times.
  void repeated(std::string_view name, std::string_view value_name, Reader read, std::string_view help);

  // The help gains the default.
  template <class T>
    requires std::is_arithmetic_v<T>
  void number(std::string_view name, std::string_view value_name, T& target, std::type_identity_t<T> least,
              std::type_identity_t<T> most, std::string_view help) {
    custom(
        name, value_name,
        [&target, least, most](auto value) { target = number_in_range(value, least, most); },
        with_default(help, static_cast<double>(target)));
  }

  template <class T>
  void number(std::string_view name, std::string_view value_name, std::optional<T>& target,
              std::type_identity_t<T> least, std::type_identity_t<T> most, std::string_view help) {
    custom(
        name, value_name,
        [&target, least, most](auto value) { target = number_in_range(value, least, most); }, help);
  }

  // One word of several. The help gains the default, if it is among them.
  template <class T>
  void choice(std::string_view name, T& target,
              const std::vector<std::pair<std::string_view, std::type_identity_t<T>>>& choices,
              std::string_view help) {
    std::vector<std::string_view> words;
    std::string_view default_word;
    for (const auto& [word, value] : choices) {
      words.push_back(word);
      if (value == target) default_word = word;
    }
    choose(
        name, words, default_word, [&target, choices](std::size_t i) { target = choices[i].second; }, help);
  }

  // Any of an enum's names, separated by commas, in several options, or both.
  template <class Enum>
  void list(std::string_view name, std::vector<Enum>& target, Names names, const std::string& help) {
    const auto read = [&target, names](std::string_view text) {
      for (const std::string_view word : split(text, ','))
        target.push_back(one_of<Enum>(names, lower_case(trim(word))));
    };
    repeated(name, "LIST", read, help + (help.empty() ? "any of " : ": any of ") + join(names, ", "));
    suggest(names);
  }

  // The words that --list-options gives for the last option.
  void suggest(Names words) { options_.back().words.assign(words.begin(), words.end()); }

  // Has `parse` store the operands here; none gives {"-"}.
  void files(std::vector<std::string>& target) { files_ = &target; }

  // Throws UsageError. Answers --help and its like itself, and then does not return.
  void parse();

  void succeed();  // Puts all outputs in their places, and leaves no mark of failure.

  PathRoles& paths() { return paths_; }  // For the files that a tool names by itself.
  FailureGuard& failure_guard() { return *output_guard_; }
  bool given(std::string_view long_name) const;
  // These two throw UsageError.
  void require(const std::string& option, const std::string& needed) const;  // If `option` is given.
  void refuse_both(const std::string& one, const std::string& other) const;
  const Log& log() const { return log_; }

 private:
  struct Option {
    std::string name, value_name, help;  // A flag has no value name.
    Reader read;
    bool repeats = false;
    PathRoles::Role role = PathRoles::Role::Input;
    std::vector<std::string_view> words;  // Of a choice or a list.
  };

  static std::string with_default(std::string_view help, double value);
  void choose(std::string_view name, const std::vector<std::string_view>& words,
              std::string_view default_word, const std::function<void(std::size_t)>& pick,
              std::string_view help);

  const Option* find_option(std::string_view long_name) const;
  std::string option_table() const;
  void guard_named_pipes();
  void protect_input(std::string_view option, const std::string& path);
  void follow_output_name(const std::string& path, const std::string& chosen) const;
  void read_option(const std::string& long_name, const std::string& value);

  ToolInfo tool_;
  std::vector<std::string> arguments_;
  std::vector<Option> options_;
  std::vector<std::string> given_;
  std::vector<std::string>* files_ = nullptr;
  Log log_;
  PathRoles paths_;
  std::vector<std::function<void()>> after_parsing_;
  std::vector<std::string_view> rewritten_, formats_;
  FailureGuard stdout_guard_{1};
  FailureGuard* output_guard_ = &stdout_guard_;
  RunOutputs outputs_;
};

// The body of every `main`: calls `run`, which returns the exit status, and turns what it throws into a
// message and a status.
int run_tool(ToolInfo tool, int argc, char** argv, int (*run)(Command&));

}  // namespace plypipe::cli
