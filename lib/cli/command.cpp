#include "cli/command.hpp"

#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "base/text.hpp"
#include "base/version.hpp"
#include "io/output.hpp"
#include "io/path.hpp"
#include "io/tsv.hpp"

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

int run_to_the_end(Command& command, int (*run)(Command&)) {
  int status = 0;
  try {
    status = run(command);
  } catch (const Answered&) {
    status = 0;
  } catch (const OutputClosed&) {
    status = 0;
  }
  command.succeed();
  return status;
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

void Command::output(std::string_view value_name, std::string& path, std::string_view help) {
  text("output,o", value_name, path, help);
  options_.back().role = PathRoles::Role::Output;
}

void Command::side_output(std::string_view name, std::string& path, std::string_view help) {
  text(name, "FILE", path, help);
  options_.back().role = PathRoles::Role::SideOutput;
}

void Command::side_output(std::string_view name, std::shared_ptr<Output>& file, std::string_view help) {
  const auto open_later = [this, &file](std::string_view path) {
    if (path.empty()) return;
    after_parsing_.emplace_back([this, &file, path = std::string(path)] { file = outputs_.open_side(path); });
  };
  custom(name, "FILE", open_later, help);
  options_.back().role = PathRoles::Role::SideOutput;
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
  options_.back().words = words;
}

void Command::parse() {
  po::options_description described("Options", 80, 48);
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

  if (arguments_.size() == 1 && arguments_.front() == "--list-options") answer(option_table());
  guard_named_pipes();
  const auto found = split_arguments(arguments_, described);
  for (const po::option& argument : found) given_.push_back(argument.string_key);
  if (given("version")) answer(fmt::format("{} (plypipe) {}\n", tool_.name, kVersion));
  if (given("help")) {
    std::ostringstream listing;
    listing << described;
    const std::string usage = fmt::format("Usage: {} [options] {}", tool_.name, tool_.operands);
    answer(fmt::format("{}\n{}\n\n{}\nExample:\n  {}\n", trim(usage), tool_.summary, listing.str(),
                       tool_.example));
  }

  std::string output, format;
  for (const po::option& argument : found) {
    if (argument.string_key == "output") output = argument.value.front();
    if (argument.string_key == "to" || argument.string_key == "format") format = argument.value.front();
  }
  follow_output_name(output, format);
  for (const po::option& argument : found) {
    const std::string value = argument.value.empty() ? "" : argument.value.front();
    if (!argument.string_key.empty()) {
      read_option(argument.string_key, value);
    } else if (files_ != nullptr) {
      files_->push_back(value);
    } else {
      throw UsageError("unexpected argument " + excerpt(value));
    }
  }
  if (files_ != nullptr) {
    if (files_->empty()) files_->emplace_back("-");
    for (const std::string& path : *files_) {
      paths_.add(PathRoles::Role::Input, "an input", path);
      protect_input(kOperands, path);
    }
  }
  if (find_option("output") != nullptr) paths_.add(PathRoles::Role::Output, "the output", output);
  if (FailureGuard* guard = outputs_.admit(output)) output_guard_ = guard;
  const auto names_stdout = [this](const po::option& argument) {
    const Option* option = find_option(argument.string_key);
    return option != nullptr && option->role != PathRoles::Role::Input && is_stdout(argument.value.front());
  };
  const bool writes_stdout =
      (find_option("output") != nullptr && output.empty()) || std::ranges::any_of(found, names_stdout);
  if (!writes_stdout) stdout_guard_.dismiss();
  for (const auto& step : after_parsing_) step();
}

std::string Command::option_table() const {
  std::string table = "option\tkind\tvalue\twords\n";
  for (const Option& option : options_) {
    const std::string_view kind = option.value_name.empty()                                      ? "flag"
                                  : option.value_name == "LIST" || option.value_name == "FIELDS" ? "list"
                                  : option.repeats                                               ? "repeated"
                                                                                                 : "value";
    TsvRow(table)
        .add(long_part(option.name))
        .add(kind)
        .add(option.value_name)
        .add(join(option.words, ","))
        .end();
  }
  return table;
}

// Before the arguments are judged, as the shell opens `> pipe`, so that bad usage leaves its mark too.
void Command::guard_named_pipes() {
  for (const Option& option : options_) {
    if (option.role == PathRoles::Role::Input) continue;
    const std::string name = fmt::format("--{}", long_part(option.name));
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      const bool is_name = arguments_[i] == name || (arguments_[i] == "-o" && name == "--output");
      if (is_name && i + 1 < arguments_.size()) outputs_.guard(arguments_[i + 1]);
      if (arguments_[i].starts_with(name + '=')) outputs_.guard(arguments_[i].substr(name.size() + 1));
    }
  }
}

void Command::protect_input(std::string_view option, const std::string& path) {
  outputs_.protect(path == "-" ? "/dev/stdin" : path, find_name(rewritten_, option).has_value());
}

const Command::Option* Command::find_option(std::string_view long_name) const {
  const auto found =
      std::ranges::find_if(options_, [&](const Option& o) { return long_part(o.name) == long_name; });
  return found == options_.end() ? nullptr : &*found;
}

// Unless an option chooses the format, x.pgn gets PGN, and so on.
void Command::follow_output_name(const std::string& path, const std::string& chosen) const {
  const std::string ending = endings_of(path).format;
  const Option* choice = find_option("to") != nullptr ? find_option("to") : find_option("format");
  const auto can_choose = [choice](std::string_view word) {
    return choice != nullptr && find_name(choice->words, word);
  };
  // Parquet is made from the CSV of games, or from the TSV of a table.
  const std::string_view word = ending != "parquet" ? std::string_view(ending)
                                : can_choose("csv") ? "csv"
                                                    : "tsv";
  if (chosen.empty() && can_choose(word)) return choice->read(word);
  if (!chosen.empty() && (ending != "parquet" || chosen == word)) return;
  if (names_format(ending) && (!chosen.empty() || !find_name(formats_, ending)))
    throw UsageError(path, fmt::format("{} does not write .{} files{}; choose another name", tool_.name,
                                       ending, chosen.empty() ? "" : " in the format " + chosen));
}

void Command::read_option(const std::string& long_name, const std::string& value) {
  const Option& option = *find_option(long_name);
  const bool names_file = option.value_name == "FILE" || option.value_name == "MODEL";
  const bool is_name = names_file || option.value_name == "DIR" || option.value_name == "NAME";
  try {
    if (!option.repeats && std::ranges::count(given_, long_name) > 1)
      throw UsageError("given more than once");
    // As from a shell variable that is not set. It must not pass for every player, or for no file.
    if (is_name && trim(value).empty()) throw UsageError("the name is empty");
    option.read(value);
  } catch (const UsageError& error) {
    throw UsageError("--" + long_name, error.what());
  }
  if (names_file && option.role != PathRoles::Role::Output) paths_.add(option.role, "--" + long_name, value);
  if (names_file && option.role == PathRoles::Role::Input) protect_input(long_name, value);
}

void Command::succeed() {
  outputs_.publish();
  outputs_.dismiss_guards();
  stdout_guard_.dismiss();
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
  // A file that we open must not get the number of a closed stream, and with it our messages or data.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  const Log log(std::string(tool.name), false);
  std::optional<Command> command;  // It outlasts the message, so that the cause comes before the mark.
  try {
    return run_to_the_end(
        command.emplace(tool, std::vector<std::string>(argv + std::min(argc, 1), argv + argc)), run);
  } catch (const UsageError& error) {
    log.error(fmt::format("{} (see {} --help)", error.what(), tool.name));
    return 2;
  } catch (const std::bad_alloc&) {
    log.error("out of memory");
  } catch (const std::exception& error) {
    log.error(error.what());
  }
  return 1;
}

}  // namespace plypipe::cli
