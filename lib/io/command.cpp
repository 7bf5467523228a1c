#include "io/command.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "io/file.hpp"

namespace plypipe::inline io {
namespace {

// cron's PATH has none of these. They stand in the order of a login shell's, so that both find one engine.
constexpr std::string_view kEngineFolders =
    "/opt/homebrew/bin:/home/linuxbrew/.linuxbrew/bin:/usr/local/bin:/usr/local/games:/usr/games";

std::string find_program(const std::string& name, std::string_view kind) {
  if (name.find('/') != std::string::npos) return name;
  const char* path = std::getenv("PATH");
  const std::string folders =
      std::string(path != nullptr ? path : "").append(":").append(kEngineFolders) + ':' + own_folder();
  for (const std::string_view folder : split(folders, ':')) {
    std::string candidate = std::string(folder) + '/' + name;
    if (!folder.empty() && is_file(candidate) && access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  throw Error(name, "no such " + std::string(kind) + " on PATH" +
                        (is_file(name) ? "; for the file here, write ./" + name
                                       : ", in /usr/games or in Homebrew's folder"));
}

}  // namespace

std::vector<std::string> split_command(std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (quote == 0 && is_space(c)) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (c == '\\' && quote != '\'' && i + 1 < command.size()) {
      words.back() += command[++i];
    } else if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw UsageError("a quote is left open in " + excerpt(command));
  return words;
}

std::vector<std::string> locate_command(const std::string& command, std::string_view kind) {
  // A path with spaces needs no quotes of its own.
  std::vector<std::string> words = is_file(command) ? std::vector{command} : split_command(command);
  if (words.empty()) throw UsageError("the " + std::string(kind) + "'s command is empty");
  words[0] = find_program(words[0], kind);
  return words;
}

std::uint64_t hash_command_files(const std::vector<std::string>& words) {
  std::uint64_t hash = 0;
  for (const std::string& word : words)
    if (is_file(word)) hash = hash_file(word, hash);
  return hash;
}

}  // namespace plypipe::inline io
