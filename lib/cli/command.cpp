#include "cli/command.hpp"

#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "base/text.hpp"
#include "base/version.hpp"
#include "io/output.hpp"

namespace plypipe::cli {
namespace {

namespace po = boost::program_options;

// Unwinds to run_tool once --help or --version has been answered.
class Answered : public std::exception {};

[[noreturn]] void answer(const std::string& text) {
  write_file("-", text);
  throw Answered();
}

std::string_view long_part(std::string_view name) { return name.substr(0, name.find(',')); }

std::vector<po::option> split_arguments(const std::vector<std::string>& arguments,
                                        const po::options_description& described) {
  // An abbreviation that works today would break when a later release adds an option.
  constexpr int kStyle = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(arguments).options(described).style(kStyle).run().options;
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

template <class T>
T number_in_range(std::string_view text, T least, T most) {
  const auto value = parse_number<T>(text);
  if (value && *value >= least && *value <= most) return *value;
  throw UsageError(fmt::format("{} is not a {}number from {} to {}", excerpt(text),
                               std::is_integral_v<T> ? "whole " : "", least, most));
}

template int number_in_range(std::string_view, int, int);
template unsigned number_in_range(std::string_view, unsigned, unsigned);
template long number_in_range(std::string_view, long, long);
template unsigned long number_in_range(std::string_view, unsigned long, unsigned long);
template float number_in_range(std::string_view, float, float);
template double number_in_range(std::string_view, double, double);

Command::Command(ToolInfo tool, std::vector<std::string> arguments)
    : tool_(tool), arguments_(std::move(arguments)), log_(std::string(tool.name), false) {}

void Command::flag(std::string_view name, bool& target, std::string_view help) {
  repeated(name, "", [&target](std::string_view) { target = true; }, help);
}

void Command::text(std::string_view name, std::string_view value_name, std::string& target,
                   std::string_view help) {
  custom(
      name, value_name, [&target](std::string_view value) { target = value; },
      target.empty() ? std::string(help) : fmt::format("{} (default: {})", help, target));
}

void Command::custom(std::string_view name, std::string_view value_name, Reader read, std::string_view help) {
  options_.push_back({std::string(name), std::string(value_name), std::string(help), std::move(read)});
}

void Command::repeated(std::string_view name, std::string_view value_name, Reader read,
                       std::string_view help) {
  custom(name, value_name, std::move(read), help);
  options_.back().repeats = true;
}

std::string Command::with_default(std::string_view help, double value) {
  return fmt::format("{} (default: {:.7g})", help, value);
}

void Command::choose(std::string_view name, const std::vector<std::string_view>& words,
                     std::string_view default_word, const std::function<void(std::size_t)>& pick,
                     std::string_view help) {
  const std::string listed = join(words, ", ");
  const auto read = [words, pick](std::string_view value) { pick(one_of(words, value)); };
  const std::string usual = default_word.empty() ? "" : fmt::format(" (default: {})", default_word);
  custom(name, "WORD", read, fmt::format("{}: {}{}", help, listed, usual));
}

void Command::parse() {
  po::options_description described("Options", 100, 60);
  repeated("quiet,q", "", [this](auto) { log_ = Log(std::string(tool_.name), true); }, "print errors only");
  repeated("help,h", "", {}, "show this help");
  repeated("version", "", {}, "show the version");
  for (const Option& option : options_) {
    if (option.value_name.empty()) {
      described.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      described.add_options()(option.name.c_str(), po::value<std::string>()->value_name(option.value_name),
                              option.help.c_str());
    }
  }

  const auto found = split_arguments(arguments_, described);
  for (const po::option& argument : found) given_.push_back(argument.string_key);
  if (given("version")) answer(fmt::format("{} (plypipe) {}\n", tool_.name, kVersion));
  if (given("help")) {
    std::ostringstream listing;
    listing << described;
    answer(fmt::format("Usage: {} [options] {}\n{}\n\n{}\nExample:\n  {}\n", tool_.name, tool_.operands,
                       tool_.summary, listing.str(), tool_.example));
  }

  for (const po::option& argument : found) {
    const std::string& key = argument.string_key;
    const std::string value = argument.value.empty() ? "" : argument.value.front();
    if (key.empty()) {
      if (files_ == nullptr) throw UsageError("unexpected argument " + excerpt(value));
      files_->push_back(value);
      continue;
    }
    const Option& option = *std::find_if(options_.begin(), options_.end(),
                                         [&](const Option& o) { return long_part(o.name) == key; });
    try {
      if (!option.repeats && std::count(given_.begin(), given_.end(), key) > 1)
        throw UsageError("given more than once");
      option.read(value);
    } catch (const UsageError& error) {
      throw UsageError("--" + key, error.what());
    }
  }
  if (files_ != nullptr && files_->empty()) files_->emplace_back("-");
}

bool Command::given(std::string_view long_name) const {
  return std::find(given_.begin(), given_.end(), long_name) != given_.end();
}

void Command::require(const std::string& option, const std::string& needed) const {
  if (given(option) && !given(needed)) throw UsageError("--" + option + " needs --" + needed);
}

void Command::refuse_both(const std::string& one, const std::string& other) const {
  if (given(one) && given(other)) throw UsageError("--" + one + " and --" + other + " exclude each other");
}

int run_tool(ToolInfo tool, int argc, char** argv, int (*run)(Command&)) {
  // With these ignored, the write fails instead, and we can say why or end quietly.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  Command command(tool, {argv + std::min(argc, 1), argv + argc});
  try {
    return run(command);
  } catch (const Answered&) {
    return 0;
  } catch (const OutputClosed&) {
    return 0;
  } catch (const UsageError& error) {
    command.log().error(fmt::format("{} (see {} --help)", error.what(), tool.name));
    return 2;
  } catch (const std::bad_alloc&) {
    command.log().error("out of memory");
  } catch (const std::exception& error) {
    command.log().error(error.what());
  }
  return 1;
}

}  // namespace plypipe::cli
