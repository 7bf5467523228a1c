#include "io/failure_mark.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "io/process.hpp"

namespace plypipe::inline io {
namespace {

constexpr char kDismissed = 0;

void tell(int lifeline, char mark_size) { send(lifeline, &mark_size, 1, MSG_NOSIGNAL); }

// The kernel closes the lifeline however the tool ends. The last byte on it says how much of the mark is due.
// Other threads may have run at the fork, so it makes system calls only.
[[noreturn]] void stand_guard(int lifeline, int pipe) {
  prctl(PR_SET_NAME, "plypipe-guard");  // So that `pkill gamecat` spares it.
  for (const int signal : kStopSignals) std::signal(signal, SIG_IGN);
  dup2(pipe, STDOUT_FILENO);
  dup2(lifeline, STDIN_FILENO);
  closefrom(STDERR_FILENO);
  auto size = static_cast<char>(kFailureMark.size());
  while (size != kDismissed && read(STDIN_FILENO, &size, 1) == 1) {
  }
  _exit(write(STDOUT_FILENO, kFailureMark.data(), size) == size ? 0 : 1);
}

class FailureWatch : public Decoder {
 public:
  using Decoder::Decoder;

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = marked_ ? 0 : before_mark({buffer.data(), input_.read(buffer)});
    if (size == 0 && marked_) throw TruncatedError(name(), "is cut off, as the tool that wrote it failed");
    return size;
  }

  // A mark comes last in what its tool wrote, and so ends a frame, which no loan reaches.
  std::shared_ptr<char> borrow(std::size_t behind, std::size_t size) override {
    return marked_ ? nullptr : input_.borrow(behind, size);
  }

  bool stalled() override { return !marked_ && input_.stalled(); }

 private:
  std::size_t before_mark(std::string_view bytes) {
    const std::size_t seam = kFailureMark.size() - 1;
    marked_ = (last_bytes_ += bytes.substr(0, seam)).find(kFailureMark) != std::string::npos;
    if (marked_) return 0;
    if (bytes.size() > seam) last_bytes_ = bytes.substr(bytes.size() - seam);
    last_bytes_.erase(0, last_bytes_.size() - std::min(last_bytes_.size(), seam));
    const void* mark = memmem(bytes.data(), bytes.size(), kFailureMark.data(), kFailureMark.size());
    marked_ = mark != nullptr;
    return marked_ ? static_cast<const char*>(mark) - bytes.data() : bytes.size();
  }

  std::string last_bytes_;  // For a mark that two reads share.
  bool marked_ = false;
};

}  // namespace

FailureGuard::FailureGuard(int fd) {
  struct stat status{};
  if (fstat(fd, &status) != 0 || !(S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))) return;
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_errno("the output", "guard");
  child_ = fork();
  if (child_ < 0) throw_errno("the output", "guard");
  if (child_ == 0) stand_guard(ends[0], fd);
  close(ends[0]);
  lifeline_ = ends[1];
  guards_stdout_ = fd == STDOUT_FILENO;
  if (guards_stdout_) reap_if_interrupted(child_);
}

FailureGuard::~FailureGuard() { release(); }

void FailureGuard::dismiss() {
  if (child_ >= 0) tell(lifeline_, kDismissed);
  release();
}

void FailureGuard::release() {
  if (child_ < 0) return;
  close(lifeline_);
  wait_for(std::exchange(child_, -1));
  if (guards_stdout_) reap_if_interrupted(0);  // Not before, as a signal during the wait would orphan it.
}

void FailureGuard::mark_with_one_byte() const {
  if (child_ >= 0) tell(lifeline_, 1);
}

Input watched_for_failure(Input input) { return Input(std::make_unique<FailureWatch>(std::move(input))); }

}  // namespace plypipe::inline io
