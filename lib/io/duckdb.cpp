#include "io/duckdb.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/command.hpp"
#include "io/display.hpp"
#include "io/input.hpp"
#include "io/process.hpp"

namespace plypipe::inline io {
namespace {

// With more threads it would hold whole row groups back to keep their order.
constexpr std::string_view kConfinement =
    "SET autoinstall_known_extensions = false; SET autoload_known_extensions = false; SET temp_directory = "
    "''; "
    "SET threads = 1; SET allowed_paths = ['/dev/stdin', '/dev/stdout']; SET enable_external_access = "
    "false; ";

}  // namespace

std::string DuckDb::program(const std::string& name) {
  try {
    return locate_command("duckdb", "program").front();
  } catch (const Error&) {
    throw Error(name,
                "Parquet needs the program duckdb on the PATH; get it with `pip install duckdb-cli` or "
                "`conda install -c conda-forge duckdb-cli`");
  }
}

DuckDb::DuckDb(Direction direction, int file, std::string name, const std::string& sql)
    : name_(std::move(name)) {
  const std::string path = program(name_);
  messages_.append({});
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno(name_, "start duckdb");
  fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);  // It can work while we do. Failure only costs speed.
  const bool reads = direction == Direction::Reads;
  const auto [ours, theirs] = reads ? ends : std::array{ends[1], ends[0]};
  pipe_ = ours;
  try {
    child_ = spawn({path, "-init", "/dev/null", "-batch", "-bail", "-c", std::string(kConfinement) + sql},
                   {reads ? file : theirs, reads ? theirs : file, messages_.descriptor()});
  } catch (const Error&) {
    for (const int end : ends) close(end);
    throw;
  }
  close(theirs);
}

DuckDb::~DuckDb() {
  if (child_ < 0) return;
  // Before its pipe closes, or it would complete a file from half the rows.
  kill(child_, SIGKILL);
  wait_for(child_);
  close(pipe_);
}

std::size_t DuckDb::read(std::span<char> buffer) {
  while (child_ >= 0) {
    const ssize_t got = ::read(pipe_, buffer.data(), buffer.size());
    if (got > 0) return got;
    if (got == 0) finish();
    if (got < 0 && errno != EINTR) throw_errno(name_, "read");
  }
  return 0;
}

void DuckDb::write(std::string_view bytes) {
  try {
    write_all(pipe_, bytes, name_);
  } catch (const Error&) {
    finish();  // Its own message says more.
    throw;
  }
}

void DuckDb::finish() {
  if (child_ < 0) return;
  close(std::exchange(pipe_, -1));
  const int status = wait_for(std::exchange(child_, -1));
  if (status == 0) return;
  if (WIFSIGNALED(status)) throw Error(name_, fmt::format("duckdb died ({})", strsignal(WTERMSIG(status))));
  Input messages = open_bytes(messages_.path(), {0, 4096});
  const std::string text = messages.read_to_end();
  const std::string_view said = trim(text);
  throw Error(name_, fmt::format("duckdb failed with status {}: {}", WEXITSTATUS(status),
                                 printable(said.substr(0, said.find('\n')), 300)));
}

std::string sql_text(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + '\'';
}

}  // namespace plypipe::inline io
