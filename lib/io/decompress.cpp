#define ZLIB_CONST
#include "io/decompress.hpp"

#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>
#include <utility>

#include "base/bytes.hpp"
#include "io/archive.hpp"

namespace plypipe::inline io {
namespace {

// What one call to a codec did.
struct Step {
  std::size_t used = 0;
  std::size_t made = 0;
  bool frame_ended = false;
  const char* fault = nullptr;
};

// Runs a codec over any number of frames, one after the other.
class Decompressor : public Decoder {
 public:
  Decompressor(Input input, const char* format) : Decoder(std::move(input)), format_(format) {}
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  std::size_t read(std::span<char> buffer) override {
    buffer = buffer.first(std::min<std::size_t>(buffer.size(), 1U << 30));  // zlib counts in 32 bits.
    for (;;) {
      const std::string_view packed = may_hold_output_ ? std::string_view() : input_.peek_available(0);
      const bool at_end = packed.empty() && !may_hold_output_;
      if (at_end && !in_frame_) return 0;
      if (at_end) throw TruncatedError(name(), std::string("the ") + format_ + " stream is cut off");
      if (!in_frame_ && packed.front() == '\0') {  // Tape and disk images pad with zeros.
        input_.skip(std::min(packed.find_first_not_of('\0'), packed.size()));
        continue;
      }
      const Step step = decode(packed, buffer);
      if (step.fault != nullptr)
        throw Error(name(), std::string("damaged ") + format_ + " data: " + step.fault);
      input_.skip(step.used);
      in_frame_ = !step.frame_ended;
      may_hold_output_ = in_frame_ && step.made == buffer.size();
      if (step.made > 0) return step.made;
    }
  }

  bool stalled() override { return !may_hold_output_ && input_.stalled(); }

 private:
  virtual Step decode(std::string_view in, std::span<char> out) = 0;

  const char* format_;
  bool in_frame_ = false;
  bool may_hold_output_ = false;
};

class Zstd : public Decompressor {
 public:
  explicit Zstd(Input input) : Decompressor(std::move(input), "zstd") {
    if (!context_) throw std::bad_alloc();
    // Files made with `zstd --long=31` are refused by default.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

 private:
  Step decode(std::string_view in, std::span<char> out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
    return {from.pos, to.pos, status == 0, ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : nullptr};
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

// Not through libarchive, which checks no CRC of gzip, and at a cut drops what it has unpacked.
class Gzip : public Decompressor {
 public:
  explicit Gzip(Input input) : Decompressor(std::move(input), "gzip") {
    constexpr int kExpectGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kExpectGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

 private:
  Step decode(std::string_view in, std::span<char> out) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = out.size();
    const int status = inflate(&stream_, Z_NO_FLUSH);
    Step step{in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == Z_STREAM_END};
    if (step.frame_ended) {
      inflateReset(&stream_);
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      step.fault = stream_.msg != nullptr ? stream_.msg : zError(status);
    }
    return step;
  }

  z_stream stream_{};
};

bool starts_zstd_frame(std::string_view start) {
  if (start.size() < 4) return false;
  const auto magic = load<std::uint32_t>(start.data());
  return magic == ZSTD_MAGICNUMBER || (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

}  // namespace

Input decompressed(Input input) {
  const std::string_view start = input.peek(4);
  if (starts_zstd_frame(start)) return Input(std::make_unique<Zstd>(std::move(input)));
  if (start.starts_with("\x1f\x8b")) return Input(std::make_unique<Gzip>(std::move(input)));
  if (start.starts_with("BZh")) return unpacked_by_libarchive(std::move(input), "bzip2");
  if (start == "\3757zX") return unpacked_by_libarchive(std::move(input), "xz");
  return input;
}

}  // namespace plypipe::inline io
