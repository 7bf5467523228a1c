#include "io/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/text.hpp"
#include "io/decompress.hpp"
#include "io/encoding.hpp"
#include "io/failure_mark.hpp"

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

std::string_view describe(StreamKind kind) {
  switch (kind) {
    case StreamKind::Empty: return "nothing";
    case StreamKind::Text: return "text";
    case StreamKind::Games: return "games";
    case StreamKind::Tensors: return "a tensor stream";
    case StreamKind::Npy: return "a numpy array";
    case StreamKind::Samples: return "a sample stream";
    case StreamKind::Model: return "a model";
    case StreamKind::Binary: break;
  }
  return "binary data";
}

std::string_view advice(StreamKind found, StreamKind wanted) {
  if (wanted == StreamKind::Tensors && found == StreamKind::Npy)
    return "; run pos2tensor without --format npy";
  if (found == StreamKind::Samples) return "; that is for the Python package";
  if (wanted == StreamKind::Tensors) return "; pipe games through pos2tensor first";
  if (found == StreamKind::Tensors || found == StreamKind::Npy) return "; leave pos2tensor out of the pipe";
  if (found == StreamKind::Model) return "; a model goes after --model";
  if (found == StreamKind::Binary && wanted == StreamKind::Games)
    return " (if it is from pgn2tokens, leave that out)";
  return "";
}

}  // namespace

Input open_input(const std::string& path, const Log& log) {
  return watched_for_failure(decompressed(Input(std::make_unique<FileSource>(path, log))));
}

Input open_text(const std::string& path, const Log& log) { return as_text(open_input(path, log)); }

StreamKind sniff_kind(Input& input) {
  const std::string_view start = input.peek_available(8).substr(0, 100);
  if (start.empty()) return StreamKind::Empty;
  if (start.starts_with(kTensorMagic)) return StreamKind::Tensors;
  if (start.starts_with(kSampleMagic)) return StreamKind::Samples;
  if (start.starts_with("\x93NUMPY")) return StreamKind::Npy;
  // Safetensors: the header's size in 64 bits, then JSON.
  if (start.size() > 8 && start.substr(4, 5) == std::string_view("\0\0\0\0{", 5)) return StreamKind::Model;

  const std::string_view text = trim(start);
  if (text.starts_with('[') || text.starts_with('{') || text.starts_with("1.")) return StreamKind::Games;
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_space(c); };
  const bool binary = std::count_if(start.begin(), start.end(), is_control) * 16 > std::ssize(start);
  return binary ? StreamKind::Binary : StreamKind::Text;
}

void throw_wrong_kind(const Input& input, StreamKind found, StreamKind wanted) {
  throw Error(input.name(),
              fmt::format("holds {}, not {}{}", describe(found), describe(wanted), advice(found, wanted)));
}

}  // namespace plypipe::inline io
