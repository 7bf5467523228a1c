#include "io/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include "base/text.hpp"
#include "io/display.hpp"
#include "io/process.hpp"

namespace plypipe::inline io {
namespace {

constexpr std::size_t kPipeBytes = std::size_t{1} << 16, kMostUnread = std::size_t{256} << 20;

// Only we hold the other end of the guard's stdin, so the kernel closes it however we end. Unlike
// PR_SET_PDEATHSIG, this also reaches the engine behind a wrapper script.
const std::vector<std::string> kGuard = {"/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"};

// Closes the ends that nobody has taken.
struct ChildPipe {
  ChildPipe() {
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("a child process", "make a pipe");
  }
  ChildPipe(const ChildPipe&) = delete;
  ChildPipe& operator=(const ChildPipe&) = delete;
  ~ChildPipe() {
    for (const int end : ends)
      if (end >= 0) close(end);
  }

  int take_reading_end() { return std::exchange(ends[0], -1); }
  int take_writing_end() { return std::exchange(ends[1], -1); }

  std::array<int, 2> ends{};
};

void close_once(int& fd) {
  if (fd >= 0) close(std::exchange(fd, -1));
}

// Adds what has arrived to `bytes`, and closes the pipe at its end.
void read_arrived(int& fd, std::string& bytes) {
  std::array<char, kPipeBytes> block;
  const ssize_t count = read(fd, block.data(), block.size());
  if (count > 0) {
    bytes.append(block.data(), count);
  } else if (count == 0 || (errno != EINTR && errno != EAGAIN)) {
    close_once(fd);
  }
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& words, Stderr messages) {
  std::signal(SIGPIPE, SIG_IGN);
  try {
    start(words, messages);
  } catch (...) {
    end();
    throw;
  }
}

void ChildProcess::start(const std::vector<std::string>& words, Stderr messages) {
  ChildPipe lifeline, input, output;
  std::optional<ChildPipe> errors;
  if (messages == Stderr::Watched) errors.emplace();
  guard_ = spawn(kGuard, {lifeline.ends[0], STDERR_FILENO, STDERR_FILENO}, 0);
  lifeline_ = lifeline.take_writing_end();
  child_ = spawn(words, {input.ends[0], output.ends[1], errors ? errors->ends[1] : STDERR_FILENO}, guard_);
  to_child_ = input.take_writing_end();
  from_child_ = output.take_reading_end();
  fcntl(to_child_, F_SETFL, O_NONBLOCK);
  if (!errors) return;
  messages_ = errors->take_reading_end();
  fcntl(messages_, F_SETFL, O_NONBLOCK);
  time_to_exit_ = std::chrono::seconds(5);  // An interpreter may tell the cause only after it has tidied up.
}

void ChildProcess::end() {
  if (guard_ > 0) kill(-guard_, SIGKILL);
  for (const pid_t process : {status_ ? -1 : child_, guard_}) {
    if (process <= 0) continue;
    kill(process, SIGKILL);  // It may have left the group.
    wait_for(process);
  }
  pass_on_messages();
  for (int* fd : {&lifeline_, &to_child_, &from_child_, &messages_}) close_once(*fd);
}

void ChildProcess::pass_on_messages() {
  constexpr std::size_t kKept = 4096;
  if (messages_ < 0) return;
  const std::size_t old = last_messages_.size();
  read_arrived(messages_, last_messages_);
  std::fwrite(last_messages_.data() + old, 1, last_messages_.size() - old, stderr);
  if (last_messages_.size() > kKept) last_messages_.erase(0, last_messages_.size() - kKept);
}

// Returns false if nothing has happened in that time.
bool ChildProcess::take_in(int patience_ms, bool until_writable) {
  std::array<pollfd, 3> wanted{{{.fd = from_child_, .events = POLLIN},
                                {.fd = messages_, .events = POLLIN},
                                {.fd = until_writable ? to_child_ : -1, .events = POLLOUT}}};
  if (poll(wanted.data(), wanted.size(), patience_ms) <= 0) return false;
  if (wanted[0].revents != 0) {
    received_.erase(0, std::exchange(used_, 0));
    read_arrived(from_child_, received_);
  }
  if (wanted[1].revents != 0) pass_on_messages();
  return true;
}

void ChildProcess::wait(Deadline deadline, bool until_writable) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now()).count();
  // Asked first, or a program that never stops talking would never be late.
  if (left <= 0) throw ChildTimeout("did not answer in time");
  if (received_.size() > kMostUnread) throw ChildFailure("writes without end");
  // The pipes do not tell of its end once they are closed, or while a process that it started holds them too.
  const long patience_ms = std::min<long>(left, from_child_ < 0 ? 1 : 250);
  if (!take_in(static_cast<int>(patience_ms), until_writable) && has_exited() && status_ != 0) throw_gone();
}

void ChildProcess::await_output(Deadline deadline) {
  if (from_child_ < 0) throw_gone();
  wait(deadline);
}

bool ChildProcess::has_exited() {
  if (int status = 0; !status_ && waitpid(child_, &status, WNOHANG) != 0) status_ = status;
  return status_.has_value();
}

void ChildProcess::throw_gone() {
  const Deadline deadline = Deadline::clock::now() + time_to_exit_;
  while (!has_exited() && Deadline::clock::now() < deadline && received_.size() <= kMostUnread) take_in(1);
  if (!status_) throw ChildFailure("closed its end of the pipe");
  const int status = *status_;
  if (WIFSIGNALED(status)) throw ChildFailure(fmt::format("died ({})", strsignal(WTERMSIG(status))));
  throw ChildFailure(fmt::format("exited with status {}", WEXITSTATUS(status)));
}

void ChildProcess::write(std::string_view bytes, Deadline deadline) {
  while (!bytes.empty()) {
    const ssize_t sent = ::write(to_child_, bytes.data(), bytes.size());
    if (sent >= 0) {
      bytes.remove_prefix(sent);
    } else if (errno == EAGAIN) {
      wait(deadline, true);
    } else if (errno != EINTR) {
      throw_gone();
    }
  }
}

std::string_view ChildProcess::read(std::size_t size, Deadline deadline) {
  while (received_.size() - used_ < size) await_output(deadline);
  return std::string_view(received_).substr(std::exchange(used_, used_ + size), size);
}

std::string_view ChildProcess::read_line(Deadline deadline) {
  std::size_t line_end = 0;
  while ((line_end = received_.find('\n', used_)) == std::string::npos) {
    if (received_.size() - used_ > kLongestLine) throw ChildFailure("sent a line of more than 1 MiB");
    await_output(deadline);
  }
  std::string_view line = std::string_view(received_).substr(used_, line_end - used_);
  used_ = line_end + 1;
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

void ChildProcess::finish(Deadline deadline) {
  close_once(to_child_);
  while (!has_exited()) wait(deadline);
  if (status_ != 0) throw_gone();
}

std::string_view ChildProcess::unread_output() {
  // A pipe holds no more than one block, unless the program has made it larger.
  for (std::size_t taken = 0; taken < kLongestLine && take_in(0);) taken += kPipeBytes;
  return std::string_view(received_).substr(used_);
}

std::string ChildProcess::last_message() {
  pass_on_messages();
  const std::string_view text = trim(last_messages_);
  return printable(trim(text.substr(text.find_last_of("\r\n") + 1)), 300);
}

}  // namespace plypipe::inline io
