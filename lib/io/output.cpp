#include "io/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <utility>

#include "base/error.hpp"
#include "io/compress.hpp"
#include "io/draft.hpp"
#include "io/file.hpp"
#include "io/parquet_writer.hpp"
#include "io/path.hpp"
#include "io/run_outputs.hpp"

namespace plypipe::inline io {
namespace {

constexpr std::size_t kBufferSize = std::size_t{128} << 10;

}  // namespace

Output::Output(const std::string& path, Content content) : name_(path) {
  if (RunOutputs* run = RunOutputs::current()) run->admit(path);
  if (const auto open = path.empty() || path == "-" ? STDOUT_FILENO : descriptor_named(path)) {
    fd_ = *open;
    if (fd_ == STDOUT_FILENO) name_ = "stdout";
    if (content == Content::Binary && isatty(fd_) == 1)
      throw UsageError("will not write binary data to a terminal; use -o FILE or a pipe");
    if (fcntl(fd_, F_GETFD) != 0) throw Error(name_, "is not open");  // Our own have FD_CLOEXEC.
    return;
  }
  const NameEndings endings = endings_of(path);
  if (names_foreign_format(endings.format))
    throw UsageError(
        path,
        fmt::format("cannot write a .{} file; choose another name (.zst, .gz, .bz2 or .xz compresses it)",
                    endings.format));
  const bool is_parquet = endings.format == "parquet";
  if (is_parquet && (content == Content::Binary || !endings.compression.empty()))
    throw UsageError(
        path,
        "only tables and games can be Parquet, which has a compression of its own; choose another name");
  compressor_ = make_compressor(endings.compression, [this](std::string_view packed) { send(packed); });
  open_file(content == Content::Live && !compressor_ && !is_parquet);
  if (is_parquet) compressor_ = make_parquet_writer(fd_, name_);
}

void Output::open_file(bool in_place) {
  struct stat status{};
  const bool exists = stat(name_.c_str(), &status) == 0;
  if (!exists && errno == ELOOP) throw_errno(name_, "open");
  owns_fd_ = in_place || (exists && !S_ISREG(status.st_mode));
  if (!owns_fd_) draft_ = std::make_unique<Draft>(name_);
  fd_ = draft_ ? draft_->descriptor() : open(name_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (fd_ < 0) throw_errno(name_, "open");
}

Output::~Output() {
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

void Output::finish(Appears appears) {
  compressor_ ? compressor_->finish() : flush();
  if (!draft_) return;
  // Without the sync, a power cut could leave the new name on an empty file.
  if (fsync(fd_) != 0) throw_errno(name_, "write");
  std::unique_ptr<Draft> whole = std::move(draft_);
  fd_ = -1;
  RunOutputs* run = appears == Appears::Now ? nullptr : RunOutputs::current();
  run != nullptr ? run->hold(std::move(whole)) : Draft::publish({&whole, 1});
}

bool Output::can_rewrite_start() const { return draft_ && !compressor_; }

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

void publish_outputs() {
  if (RunOutputs* run = RunOutputs::current()) run->publish();
}

void note_loss(std::string_view what) {
  if (RunOutputs* run = RunOutputs::current()) run->note_loss(what);
}

}  // namespace plypipe::inline io
