#include "io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>

#include "base/error.hpp"
#include "io/file.hpp"
#include "io/process.hpp"

namespace plypipe::inline io {
namespace {

constexpr std::size_t kBufferSize = std::size_t{128} << 10;

// Renaming onto a symbolic link would replace the link and not the file.
std::string link_target(const std::string& path) {
  const std::unique_ptr<char, decltype(&std::free)> real(realpath(path.c_str(), nullptr), std::free);
  return real ? real.get() : path;
}

}  // namespace

class Output::Compressor {
 public:
  Compressor() {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  // The bytes depend on the data alone, not on how it was cut into calls.
  void compress(std::string_view bytes, bool last, Output& out) {
    ZSTD_inBuffer from{bytes.data(), bytes.size(), 0};
    while (from.pos < from.size) step(from, ZSTD_e_continue, out);
    while (last && step(from, ZSTD_e_end, out) != 0) {
    }
  }

 private:
  std::size_t step(ZSTD_inBuffer& from, ZSTD_EndDirective directive, Output& out) {
    ZSTD_outBuffer to{packed_.data(), packed_.size(), 0};
    const std::size_t left = ZSTD_compressStream2(context_.get(), &to, &from, directive);
    if (ZSTD_isError(left) != 0) throw Error(out.name_, ZSTD_getErrorName(left));
    out.send({packed_.data(), to.pos});
    return left;
  }

  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::string packed_ = std::string(ZSTD_CStreamOutSize(), '\0');
};

Output::Output(const std::string& path, Content content) : name_(path) {
  if (path.empty() || path == "-" || path == "/dev/stdout") {
    if (content == Content::Binary && isatty(STDOUT_FILENO) == 1)
      throw UsageError("will not write binary data to a terminal; use -o FILE or a pipe");
    name_ = "stdout";
    fd_ = STDOUT_FILENO;
    return;
  }
  if (path.ends_with(".zst")) compressor_ = std::make_unique<Compressor>();
  open_file();
}

void Output::open_file() {
  struct stat status{};
  const bool exists = stat(name_.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    fd_ = open(name_.c_str(), O_WRONLY | O_CLOEXEC);
    if (fd_ < 0) throw_errno(name_, "open");
    return;
  }
  target_ = link_target(name_);
  // Machines that share a folder may have equal process ids, hence the search for a free name.
  for (int attempt = 0; fd_ < 0; ++attempt) {
    temporary_ = target_ + '.' + std::to_string(getpid()) + '-' + std::to_string(attempt) + ".tmp";
    fd_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd_ < 0 && errno != EEXIST) throw_errno(name_, "create");
  }
  remove_if_interrupted(temporary_.c_str());
  if (exists) fchmod(fd_, status.st_mode & 0777);
}

Output::~Output() {
  if (fd_ >= 0 && fd_ != STDOUT_FILENO) close(fd_);
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  keep_if_interrupted(temporary_.c_str());
}

void Output::write(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() >= kBufferSize) drain(false);
}

void Output::flush() { drain(false); }

void Output::finish() {
  drain(true);
  if (temporary_.empty()) return;
  // Without the sync, a power cut could leave the new name on an empty file.
  if (fsync(fd_) != 0 || close(std::exchange(fd_, -1)) != 0) throw_errno(name_, "write");
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) throw_errno(name_, "replace");
  keep_if_interrupted(temporary_.c_str());
  temporary_.clear();
}

bool Output::can_rewrite_start() const { return !temporary_.empty() && !compressor_; }

void Output::rewrite_start(std::string_view bytes) {
  flush();
  if (pwrite(fd_, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) throw_errno(name_, "write");
}

void Output::drain(bool last) {
  if (compressor_) {
    compressor_->compress(buffer_, last, *this);
  } else {
    send(buffer_);
  }
  buffer_.clear();
}

void Output::send(std::string_view bytes) { write_all(fd_, bytes, name_); }

void write_file(const std::string& path, std::string_view bytes, Output::Content content) {
  Output out(path, content);
  out.write(bytes);
  out.finish();
}

}  // namespace plypipe::inline io
