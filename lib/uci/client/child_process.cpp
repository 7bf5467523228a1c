#include "uci/client/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "io/file.hpp"
#include "io/process.hpp"

namespace plypipe::uci {
namespace {

// Only we hold the other end of the guard's stdin, so the kernel closes it however we end. Unlike
// PR_SET_PDEATHSIG, this also reaches the engine behind a wrapper script.
const std::vector<std::string> kGuard = {"/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"};

// Closes the ends that nobody has taken.
struct Pipe {
  Pipe() {
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("engine", "make a pipe");
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends)
      if (end >= 0) close(end);
  }

  int take_reading_end() { return std::exchange(ends[0], -1); }
  int take_writing_end() { return std::exchange(ends[1], -1); }

  std::array<int, 2> ends{};
};

void wait_until_ready(int fd, short event, Deadline deadline) {
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now()).count();
    // Asked first, or a program that never stops talking would never be late.
    if (left <= 0) throw engine::EngineTimeout("did not answer in time");
    pollfd wanted{.fd = fd, .events = event};
    if (poll(&wanted, 1, static_cast<int>(std::min<long>(left, 3'600'000))) > 0) return;
  }
}

// Gives a process a moment to end by itself, and then sets `status`.
bool has_ended(pid_t process, int& status) {
  for (int tries = 0; tries < 200; ++tries) {
    if (waitpid(process, &status, WNOHANG) != 0) return true;
    usleep(1000);
  }
  return false;
}

constexpr std::chrono::milliseconds kQuickSearch{20}, kLease{250};

cpu_set_t only(int core) {
  cpu_set_t cores{};
  CPU_SET(core, &cores);
  return cores;
}

void change_policy(int from, int to) {
  const sched_param no_priority{};
  if (sched_getscheduler(0) == from) sched_setscheduler(0, to, &no_priority);
}

// A thread's tie to a core. The engines that it drives in turn all follow it.
struct Lease {
  std::optional<int> core;
  CoreSharing::Clock::time_point end;
  cpu_set_t usual_cores{};
  int usual_policy = SCHED_OTHER;

  void take() {
    const int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof usual_cores, &usual_cores) != 0) return;
    const cpu_set_t cores = only(here);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0) return;
    usual_policy = sched_getscheduler(0);
    change_policy(SCHED_OTHER, SCHED_BATCH);
    core = here;
    end = CoreSharing::Clock::now() + kLease;
  }

  void release() {
    if (!core) return;
    sched_setaffinity(0, sizeof usual_cores, &usual_cores);
    change_policy(SCHED_BATCH, usual_policy);
    core.reset();
  }

  cpu_set_t cores_for(std::optional<int> tie) const { return tie ? only(*tie) : usual_cores; }
};

thread_local Lease lease;

// Moves the threads of a process and of its descendants, except those that someone else has placed.
void move_family(pid_t process, const cpu_set_t& from, const cpu_set_t& to) {
  const std::string folder = "/proc/" + std::to_string(process) + "/task/";
  for (const std::string& name : names_in(folder)) {
    const auto thread = parse_number<pid_t>(name);
    if (!thread) continue;
    if (cpu_set_t now; sched_getaffinity(*thread, sizeof now, &now) == 0 && CPU_EQUAL(&now, &from))
      sched_setaffinity(*thread, sizeof to, &to);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> children(
        std::fopen((folder + name + "/children").c_str(), "re"), std::fclose);
    for (pid_t child = 0; children && std::fscanf(children.get(), "%d", &child) == 1;)
      move_family(child, from, to);
  }
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& words) {
  std::signal(SIGPIPE, SIG_IGN);
  try {
    start(words);
  } catch (...) {
    end();
    throw;
  }
}

void ChildProcess::start(const std::vector<std::string>& words) {
  Pipe lifeline, input, output;
  guard_ = spawn(kGuard, {lifeline.ends[0], STDERR_FILENO, STDERR_FILENO}, 0);
  lifeline_ = lifeline.take_writing_end();
  child_ = spawn(words, {input.ends[0], output.ends[1], STDERR_FILENO}, guard_);
  to_child_ = input.take_writing_end();
  from_child_ = output.take_reading_end();
  fcntl(to_child_, F_SETFL, O_NONBLOCK);
}

void ChildProcess::end() {
  if (guard_ > 0) kill(-guard_, SIGKILL);
  for (const pid_t process : {child_, guard_}) {
    if (process <= 0) continue;
    kill(process, SIGKILL);  // It may have left the group.
    wait_for(process);
  }
  for (const int fd : {lifeline_, to_child_, from_child_})
    if (fd >= 0) close(fd);
}

void ChildProcess::throw_gone() {
  int status = 0;
  if (child_ < 0 || !has_ended(child_, status)) throw engine::EngineFailure("closed its end of the pipe");
  child_ = -1;
  if (WIFSIGNALED(status)) throw engine::EngineFailure(fmt::format("died ({})", strsignal(WTERMSIG(status))));
  throw engine::EngineFailure(fmt::format("exited with status {}", WEXITSTATUS(status)));
}

std::string ChildProcess::unread_output() {
  std::array<char, 16384> bytes;
  fcntl(from_child_, F_SETFL, O_NONBLOCK);
  for (ssize_t count = 0;
       received_.size() < kLongestLine && (count = read(from_child_, bytes.data(), bytes.size())) > 0;)
    received_.append(bytes.data(), count);
  return received_.substr(used_);
}

void ChildProcess::write(std::string_view text, Deadline deadline) {
  while (!text.empty()) {
    const ssize_t sent = ::write(to_child_, text.data(), text.size());
    if (sent >= 0) {
      text.remove_prefix(sent);
    } else if (errno == EAGAIN) {
      wait_until_ready(to_child_, POLLOUT, deadline);
    } else if (errno != EINTR) {
      throw_gone();
    }
  }
}

std::string_view ChildProcess::read_line(Deadline deadline) {
  std::size_t end = 0;
  while ((end = received_.find('\n', used_)) == std::string::npos) {
    received_.erase(0, std::exchange(used_, 0));
    if (received_.size() > kLongestLine) throw engine::EngineFailure("sent a line of more than 1 MiB");
    wait_until_ready(from_child_, POLLIN, deadline);
    std::array<char, 16384> bytes;
    const ssize_t count = read(from_child_, bytes.data(), bytes.size());
    if (count > 0) {
      received_.append(bytes.data(), count);
    } else if (count == 0 || errno != EINTR) {
      throw_gone();
    }
  }
  std::string_view line = std::string_view(received_).substr(used_, end - used_);
  used_ = end + 1;
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

void CoreSharing::before_search(pid_t engine, bool allowed) {
  if (lease.core && (!allowed || Clock::now() >= lease.end)) {
    lease.release();
  } else if (!lease.core && allowed && last_search_ < kQuickSearch) {
    lease.take();
  }
  if (engine_core_ == lease.core) return;
  move_family(engine, lease.cores_for(engine_core_), lease.cores_for(lease.core));
  engine_core_ = lease.core;
}

void CoreSharing::reset() {
  lease.release();
  engine_core_.reset();
}

}  // namespace plypipe::uci
