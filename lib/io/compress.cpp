#include "io/compress.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <zstd.h>

#include <exception>
#include <new>
#include <utility>

#include "base/error.hpp"

namespace plypipe::inline io {
namespace {

class ZstdFrame : public Compressor {
 public:
  explicit ZstdFrame(Sink sink) : sink_(std::move(sink)) {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  void write(std::string_view bytes) override {
    for (ZSTD_inBuffer from{bytes.data(), bytes.size(), 0}; from.pos < from.size;)
      step(from, ZSTD_e_continue);
  }

  void finish() override {
    for (ZSTD_inBuffer nothing{}; step(nothing, ZSTD_e_end) != 0;) {
    }
  }

 private:
  std::size_t step(ZSTD_inBuffer& from, ZSTD_EndDirective directive) {
    ZSTD_outBuffer to{packed_.data(), packed_.size(), 0};
    const std::size_t left = ZSTD_compressStream2(context_.get(), &to, &from, directive);
    if (ZSTD_isError(left) != 0) throw Error("zstd", ZSTD_getErrorName(left));
    sink_({packed_.data(), to.pos});
    return left;
  }

  Sink sink_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::string packed_ = std::string(ZSTD_CStreamOutSize(), '\0');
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
  if (ending == "zst") return std::make_unique<ZstdFrame>(std::move(sink));
  const int filter = ending == "gz"   ? ARCHIVE_FILTER_GZIP
                     : ending == "xz" ? ARCHIVE_FILTER_XZ
                                      : ARCHIVE_FILTER_BZIP2;
  return std::make_unique<ArchiveFilter>(filter, std::move(sink));
}

}  // namespace plypipe::inline io
