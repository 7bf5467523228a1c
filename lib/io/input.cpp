#include "io/input.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/text.hpp"
#include "io/encoding.hpp"
#include "io/failure_mark.hpp"
#include "io/file.hpp"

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

  void keep_to(ByteRange range) {
    if (lseek(fd_, static_cast<off_t>(range.begin), SEEK_SET) < 0) throw_errno(name_, "seek");
    left_ = range.end - range.begin;
    size_ =
        std::max<off_t>(std::min(size_, static_cast<off_t>(range.end)) - static_cast<off_t>(range.begin), 1);
  }

  std::size_t read(std::span<char> buffer) override {
    while (!ended_) {
      const ssize_t got = ::read(fd_, buffer.data(), std::min<std::uint64_t>(buffer.size(), left_));
      if (got >= 0) {
        ended_ = got == 0;  // A terminal would wait for a second Ctrl-D.
        offset_ += got;
        left_ -= got;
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
  std::uint64_t left_ = UINT64_MAX;
  bool ended_ = false;
};

class JoinedMembers : public Decoder {
 public:
  JoinedMembers(Input first, Members rest) : Decoder(std::move(first)), rest_(std::move(rest)) {
    begin_member();
  }

  std::size_t read(std::span<char> buffer) override {
    for (;;) {
      if (const std::size_t size = input_.read(buffer)) {
        in_line_ = is_text_ && buffer[size - 1] != '\n';
        return size;
      }
      std::optional<Input> next = next_member(rest_);
      if (!next) return 0;
      input_ = *std::move(next);
      begin_member();
      if (std::exchange(in_line_, false)) return std::string_view("\n").copy(buffer.data(), 1);
    }
  }
  bool stalled() override { return false; }

 private:
  // Text must not run on from one member into the next, nor have a byte order mark in its middle.
  void begin_member() {
    const StreamKind kind = sniff_kind(input_);
    is_text_ = kind == StreamKind::Text || kind == StreamKind::Games;
    if (is_text_) input_ = as_text(std::move(input_));
  }

  Members rest_;
  bool is_text_ = false, in_line_ = false;
};

// Entries of 16 bytes in the order of their keys, each with a move of 15 bits.
bool is_polyglot_book(std::string_view start) {
  constexpr std::size_t kEntry = 16, kKey = 8;
  if (start.size() % kEntry != 0 || start.find('\0') == std::string_view::npos) return false;
  for (std::size_t at = 0; at < start.size(); at += kEntry)
    if ((start[at + kKey] & 0x80) != 0 ||
        (at > 0 && start.substr(at - kEntry, kKey) > start.substr(at, kKey)))
      return false;
  return start.find_first_not_of('\0') != std::string_view::npos;
}

// Empty unless it is a kind of file that users take for games, and that we do not read.
std::string_view foreign_kind(std::string_view start) {
  if (start.starts_with("\xD0\xCF\x11\xE0")) return kWorkbookAdvice;
  return is_polyglot_book(start)
             ? "is a Polyglot book, which holds hashes of positions and no games; use a book of PGN or EPD"
             : "";
}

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

Input open_bytes(const std::string& path, ByteRange range) {
  auto file = std::make_unique<FileSource>(path, Log::silent());
  file->keep_to(range);
  return Input(std::move(file));
}

Members open_members(const std::string& path, const Log& log) {
  const std::string file = path == "-" ? "/dev/stdin" : path;
  return {Input(std::make_unique<FileSource>(path, log)), is_file(file) ? file : ""};
}

std::optional<Input> next_member(Members& members) {
  std::optional<Input> member = members.next();
  if (!member) return std::nullopt;
  return watched_for_failure(*std::move(member));
}

Input open_input(const std::string& path, const Log& log) {
  Members members = open_members(path, log);
  std::optional<Input> first = next_member(members);
  if (!first) throw Error(path, "the archive holds no file");
  return members.is_archive() ? Input(std::make_unique<JoinedMembers>(*std::move(first), std::move(members)))
                              : *std::move(first);
}

Input open_text(const std::string& path, const Log& log) { return as_text(open_input(path, log)); }

StreamKind sniff_kind(Input& input) {
  const std::string_view start = input.peek_available(8).substr(0, 100);
  if (start.empty()) return StreamKind::Empty;
  if (start.starts_with("\xD0\xCF\x11\xE0")) return StreamKind::Binary;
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

void throw_wrong_kind(Input& input, StreamKind found, StreamKind wanted) {
  if (const std::string_view kind = foreign_kind(input.peek(1024));
      found == StreamKind::Binary && !kind.empty())
    throw WrongKindError(input.name(), kind);
  throw WrongKindError(input.name(), fmt::format("holds {}, not {}{}", describe(found), describe(wanted),
                                                 advice(found, wanted)));
}

}  // namespace plypipe::inline io
