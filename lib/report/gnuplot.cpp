#include "report/gnuplot.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe::report {
namespace {

// No SVG holds this, as gnuplot escapes a < in text.
constexpr std::string_view kDivider = "<end of a plypipe picture>";

// A file without a name, which cannot fill up as a pipe would.
class Scratch {
 public:
  explicit Scratch(std::string_view bytes = "") : file_(std::tmpfile(), std::fclose) {
    if (!file_) throw_errno("a temporary file", "create");
    std::fwrite(bytes.data(), 1, bytes.size(), file_.get());
    seek_start();
  }

  int descriptor() const { return fileno(file_.get()); }

  std::string read() {
    seek_start();
    std::string bytes;
    std::array<char, 65536> buffer{};
    while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file_.get()))
      bytes.append(buffer.data(), size);
    return bytes;
  }

 private:
  void seek_start() {
    if (std::fflush(file_.get()) != 0 || std::ferror(file_.get()) != 0 ||
        lseek(descriptor(), 0, SEEK_SET) != 0)
      throw_errno("a temporary file", "write");
  }

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

// Whether gnuplot succeeded, with these as its stdin, stdout and stderr.
bool run_with(const std::array<Scratch, 3>& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor(), i);
  std::string program = "gnuplot", without_user_settings = "--default-settings";
  const std::array<char*, 3> arguments{program.data(), without_user_settings.data(), nullptr};
  pid_t child = 0;
  const int failure = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = failure;
  if (failure == ENOENT) throw Error("gnuplot is not on PATH; Debian's package is gnuplot-nox");
  if (failure != 0) throw_errno("gnuplot", "start");

  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR) throw_errno("gnuplot", "wait for it");
  return status == 0;
}

}  // namespace

std::vector<std::string> run_gnuplot(const std::vector<std::string>& scripts) {
  if (scripts.empty()) return {};
  std::string commands = "set encoding utf8\nset print '-'\n";
  for (const std::string& script : scripts)
    commands.append(script).append("print '").append(kDivider).append("'\n");
  std::array<Scratch, 3> streams{Scratch(commands), Scratch(), Scratch()};
  if (!run_with(streams)) {
    const std::string messages = streams[2].read();
    const std::string_view last = trim(split(trim(messages), '\n').back());
    throw Error("gnuplot failed" + (last.empty() ? "" : ": " + excerpt(last)));
  }

  const std::string output = streams[1].read();
  std::vector<std::string> pictures;
  for (std::size_t start = 0; pictures.size() < scripts.size();) {
    const std::size_t end = output.find(kDivider, start);
    if (end == std::string::npos || end == start) throw Error("gnuplot left out a picture");
    pictures.push_back(output.substr(start, end - start));
    start = end + kDivider.size() + 1;
  }
  return pictures;
}

}  // namespace plypipe::report
