#include "io/compress.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <zstd.h>

#include <deque>
#include <exception>
#include <new>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace plypipe::inline io {
namespace {

using Context = std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)>;

Context new_context() {
  Context context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  return context;
}

std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result) != 0) throw Error("zstd", ZSTD_getErrorName(result));
  return result;
}

// Independent frames of a fixed size, so that they can be packed and unpacked side by side.
class ZstdFrames : public Compressor {
 public:
  explicit ZstdFrames(Sink sink) : sink_(std::move(sink)) {}

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const std::size_t size = std::min(bytes.size(), kFrameSize - open_->text.size());
      open_->text += bytes.substr(0, size);
      bytes.remove_prefix(size);
      if (open_->text.size() == kFrameSize) close_frame();
    }
  }

  void finish() override {
    if (!open_->text.empty() || !any_closed_) close_frame();
    while (!packing_.empty()) send_oldest();
  }

 private:
  static constexpr std::size_t kFrameSize = std::size_t{2} << 20;

  struct Frame {
    std::string text, packed;
    Task task;

    void pack() {
      thread_local const Context context = new_context();
      packed.resize(ZSTD_compressBound(text.size()));
      packed.resize(
          checked(ZSTD_compress2(context.get(), packed.data(), packed.size(), text.data(), text.size())));
      text.clear();
    }
  };

  void close_frame() {
    any_closed_ = true;
    open_->task.start([frame = open_.get()] { frame->pack(); });
    packing_.push_back(std::move(open_));
    const unsigned threads = Task::threads();
    while (!packing_.empty() && (packing_.front()->task.done() || packing_.size() > 2 * (threads - 1)))
      send_oldest();
    if (spare_.empty()) spare_.push_back(std::make_unique<Frame>());
    open_ = std::move(spare_.back());
    spare_.pop_back();
    open_->text.reserve(kFrameSize);
  }

  void send_oldest() {
    packing_.front()->task.wait();
    sink_(packing_.front()->packed);
    spare_.push_back(std::move(packing_.front()));
    packing_.pop_front();
  }

  Sink sink_;
  std::unique_ptr<Frame> open_ = std::make_unique<Frame>();
  std::deque<std::unique_ptr<Frame>> packing_;
  std::vector<std::unique_ptr<Frame>> spare_;
  bool any_closed_ = false;
};

class ArchiveFilter : public Compressor {
 public:
  ArchiveFilter(int filter, Sink sink) : sink_(std::move(sink)) {
    check(archive_write_add_filter(archive_.get(), filter));
    if (filter == ARCHIVE_FILTER_GZIP) check(archive_write_set_options(archive_.get(), "!timestamp"));
    check(archive_write_set_format_raw(archive_.get()));
    check(archive_write_set_bytes_per_block(archive_.get(), 0));
    const auto collect = [](archive*, void* packed, const void* bytes, std::size_t size) {
      static_cast<std::string*>(packed)->append(static_cast<const char*>(bytes), size);
      return static_cast<la_ssize_t>(size);
    };
    check(archive_write_open(archive_.get(), &packed_, nullptr, collect, nullptr));
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              archive_entry_free);
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    check(archive_write_header(archive_.get(), entry.get()));
  }

  void write(std::string_view bytes) override {
    if (!bytes.empty()) check(archive_write_data(archive_.get(), bytes.data(), bytes.size()));
    sink_(std::exchange(packed_, {}));
  }

  void finish() override {
    check(archive_write_close(archive_.get()));
    sink_(packed_);
  }

 private:
  void check(la_ssize_t status) const {
    if (status < 0) throw Error("cannot compress", archive_error_string(archive_.get()));
  }

  Sink sink_;
  std::string packed_;
  std::unique_ptr<archive, decltype(&archive_write_free)> archive_{archive_write_new(), archive_write_free};
};

}  // namespace

std::unique_ptr<Compressor> make_compressor(std::string_view ending, Compressor::Sink sink) {
  if (ending.empty()) return nullptr;
  if (ending == "zst") return std::make_unique<ZstdFrames>(std::move(sink));
  const int filter = ending == "gz"   ? ARCHIVE_FILTER_GZIP
                     : ending == "xz" ? ARCHIVE_FILTER_XZ
                                      : ARCHIVE_FILTER_BZIP2;
  return std::make_unique<ArchiveFilter>(filter, std::move(sink));
}

}  // namespace plypipe::inline io
