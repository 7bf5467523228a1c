#include "io/input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "io/decompress.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline io {
namespace {

class FileSource : public Source {
 public:
  FileSource(const std::string& path, const Log& log)
      : name_(path == "-" ? "stdin" : path),
        fd_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (fd_ < 0) throw_errno(name_, "open");
    struct stat status{};
    if (fstat(fd_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
    // A roomier pipe lets the writer run while we work. Failure only costs speed.
    if (S_ISFIFO(status.st_mode)) fcntl(fd_, F_SETPIPE_SZ, 1 << 20);
    if (isatty(fd_) == 1) log.note("reading from the terminal; end with Ctrl-D, or see --help");
  }
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override { close(fd_); }

  std::size_t read(std::span<char> buffer) override {
    while (!ended_) {
      const ssize_t got = ::read(fd_, buffer.data(), buffer.size());
      if (got >= 0) {
        ended_ = got == 0;  // A terminal would wait for a second Ctrl-D.
        offset_ += got;
        return got;
      }
      if (errno != EINTR && errno != EAGAIN) throw_errno(name_, "read");
      if (errno == EAGAIN) stalled();
    }
    return 0;
  }

  bool stalled() override {
    constexpr int kPatienceMs = 50;
    pollfd wanted{.fd = fd_, .events = POLLIN};
    return size_ == 0 && !ended_ && poll(&wanted, 1, kPatienceMs) == 0;
  }

  std::optional<double> share_read() const override {
    if (size_ == 0) return std::nullopt;
    return static_cast<double>(offset_) / static_cast<double>(size_);
  }

  const std::string& name() const override { return name_; }

 private:
  std::string name_;
  int fd_;
  off_t size_ = 0;
  off_t offset_ = 0;
  bool ended_ = false;
};

}  // namespace

Input open_input(const std::string& path, const Log& log) {
  return decompressed(Input(std::make_unique<FileSource>(path, log)));
}

Input open_text(const std::string& path, const Log& log) { return as_text(open_input(path, log)); }

}  // namespace plypipe::inline io
