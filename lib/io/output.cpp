#include "io/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "io/path.hpp"
#include "io/process.hpp"

namespace plypipe::inline io {
namespace {

constexpr std::size_t kBufferSize = std::size_t{128} << 10;

// A writer holds the lock of its temporary file, TARGET.PID-N.tmp, so one that can be locked is a dead run's.
void remove_abandoned_temporaries(const std::string& target) {
  const std::string folder = target.substr(0, target.rfind('/') + 1),
                    prefix = target.substr(folder.size()) + '.';
  for (const std::string& name : names_in(folder + '.')) {
    if (!name.starts_with(prefix) || !name.ends_with(".tmp")) continue;
    const auto numbers =
        split(std::string_view(name).substr(prefix.size(), name.size() - prefix.size() - 4), '-');
    if (numbers.size() != 2 || !parse_number<pid_t>(numbers[0]) || !parse_number<std::uint8_t>(numbers[1]))
      continue;
    const int fd = open((folder + name).c_str(), O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0) continue;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0) unlink((folder + name).c_str());
    close(fd);
  }
}

}  // namespace

Output::Output(const std::string& path, Content content, Frames frames) : name_(path) {
  if (const auto open = path.empty() || path == "-" ? STDOUT_FILENO : descriptor_named(path)) {
    fd_ = *open;
    if (fd_ == STDOUT_FILENO) name_ = "stdout";
    if (content == Content::Binary && isatty(fd_) == 1)
      throw UsageError("will not write binary data to a terminal; use -o FILE or a pipe");
    if (fcntl(fd_, F_GETFD) != 0) throw Error(name_, "is not open");  // Our own have FD_CLOEXEC.
    return;
  }
  const NameEndings endings = endings_of(path);
  for (const char* container : {"zip", "7z", "tar", "tgz", "lz4", "parquet", "xlsx"})
    if (endings.format == container)
      throw UsageError(
          path, fmt::format("cannot write a .{} file; to compress, end the name in .zst, .gz, .bz2 or .xz",
                            container));
  compressor_ =
      make_compressor(endings.compression, frames, [this](std::string_view packed) { send(packed); });
  open_file(content == Content::Live && !compressor_);
}

void Output::open_file(bool in_place) {
  struct stat status{};
  const bool exists = stat(name_.c_str(), &status) == 0;
  if (!exists && errno == ELOOP) throw_errno(name_, "open");
  if (in_place || (exists && !S_ISREG(status.st_mode))) {
    fd_ = open(name_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd_ < 0) throw_errno(name_, "open");
  } else {
    open_temporary();
    if (exists) fchmod(fd_, status.st_mode & 0777);
  }
  owns_fd_ = true;
}

void Output::open_temporary() {
  target_ = link_target(name_);  // Renaming onto a symbolic link would replace the link and not the file.
  remove_abandoned_temporaries(target_);
  // Machines that share a folder may have equal process ids, hence the search for a free name.
  for (int attempt = 0; fd_ < 0; ++attempt) {
    temporary_ = fmt::format("{}.{}-{}.tmp", target_, getpid(), attempt);
    fd_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd_ < 0 && errno != EEXIST) throw_errno(name_, "create");
    // Until it is locked, another run may take it for abandoned.
    if (fd_ >= 0 && flock(fd_, LOCK_EX) == 0 && !exists(temporary_)) close(std::exchange(fd_, -1));
  }
  remove_if_interrupted(temporary_.c_str());
}

Output::~Output() {
  if (!temporary_.empty()) {
    unlink(temporary_.c_str());
    keep_if_interrupted(temporary_.c_str());
  }
  if (owns_fd_) close(fd_);
}

void Output::write(std::string_view bytes) {
  if (compressor_) return compressor_->write(bytes);
  buffer_ += bytes;
  if (buffer_.size() >= kBufferSize) flush();
}

void Output::flush() {
  send(buffer_);
  buffer_.clear();
}

void Output::finish() {
  compressor_ ? compressor_->finish() : flush();
  if (temporary_.empty()) return;
  // Without the sync, a power cut could leave the new name on an empty file.
  if (fsync(fd_) != 0) throw_errno(name_, "write");
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) throw_errno(name_, "replace");
  keep_if_interrupted(temporary_.c_str());
  temporary_.clear();
}

bool Output::can_rewrite_start() const { return !temporary_.empty() && !compressor_; }

void Output::rewrite_start(std::string_view bytes) {
  flush();
  if (pwrite(fd_, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) throw_errno(name_, "write");
}

void Output::send(std::string_view bytes) const {
  try {
    write_all(fd_, bytes, name_);
  } catch (const OutputClosed&) {
    if (!outlasts_reader_) throw;
  }
}

void write_file(const std::string& path, std::string_view bytes, Output::Content content) {
  Output out(path, content);
  out.write(bytes);
  out.finish();
}

void require_writable(const std::string& path, Output::Content content) {
  // Opening a named pipe and closing it again would tell its reader that nothing comes.
  if (std::error_code ignored; std::filesystem::is_fifo(path, ignored)) return;
  const Output never_finished(path, content);
}

}  // namespace plypipe::inline io
