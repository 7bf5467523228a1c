#define ZLIB_CONST
#include "io/decompress.hpp"

#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <deque>
#include <new>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "io/zstd_frames.hpp"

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
      if (!in_frame_ && packed.front() == '\0') return skip_padding();
      const Step step = decode(packed, buffer);
      if (step.fault != nullptr)
        throw Error(name(), std::string("damaged ") + format_ + " data: " + step.fault);
      input_.skip(step.used);
      packed_bytes_ += step.used;
      in_frame_ = !step.frame_ended;
      may_hold_output_ = in_frame_ && step.made == buffer.size();
      if (step.made > 0) return step.made;
    }
  }

  bool stalled() override { return !may_hold_output_ && input_.stalled(); }

 protected:
  bool in_frame() const { return in_frame_; }

  std::uint64_t packed_bytes_ = 0;  // Those used up.

 private:
  virtual Step decode(std::string_view in, std::span<char> out) = 0;

  // Any other run of zeros may stand where frames were.
  std::size_t skip_padding() {
    const std::string_view rest = input_.peek(kTarRecord);
    input_.throw_if_failed();
    if (!is_tar_padding(rest, packed_bytes_))
      throw Error(name(), std::string("damaged ") + format_ + " data: a run of zeros");
    input_.skip(rest.size());
    return 0;
  }

  const char* format_;
  bool in_frame_ = false;
  bool may_hold_output_ = false;
};

using UnpackContext = std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)>;

UnpackContext new_unpack_context() {
  UnpackContext context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  // Files made with `zstd --long=31` are refused by default.
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax,
                         ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  return context;
}

class Zstd : public Decompressor {
 public:
  explicit Zstd(Input input) : Decompressor(std::move(input), "zstd") {}

 private:
  // A call that fails does not say what it wrote. So one decodes a block, and another hands it over.
  Step decode(std::string_view in, std::span<char> out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0}, nothing{};
    ZSTD_outBuffer no_room{out.data(), 0, 0}, to{out.data(), out.size(), 0};
    std::size_t status = in.empty() ? 1 : ZSTD_decompressStream(context_.get(), &no_room, &from);
    if (status != 0 && ZSTD_isError(status) == 0)
      status = ZSTD_decompressStream(context_.get(), &to, &nothing);
    return {from.pos, to.pos, status == 0, ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : nullptr};
  }

  UnpackContext context_ = new_unpack_context();
};

// Has the threads of the reader's map unpack whole frames ahead of it. Frames that are too large for that, or
// damaged, are unpacked as they are read, so the bytes and the errors are always the same.
class ParallelZstd : public Zstd {
 public:
  using Zstd::Zstd;

  std::size_t read(std::span<char> buffer) override {
    for (;;) {
      if (const std::size_t size = again_ ? again_->read(buffer) : 0) return size;
      again_.reset();
      if (frame_ && used_ < frame_->size) {
        const std::size_t size =
            std::string_view(frame_->text.get(), frame_->size).copy(buffer.data(), buffer.size(), used_);
        used_ += size;
        return size;
      }
      if (!next_frame()) return Zstd::read(buffer);
    }
  }

  std::shared_ptr<char> borrow(std::size_t behind, std::size_t size) override {
    if (!frame_ || used_ < behind || used_ + size + kLoanMargin > frame_->size) return nullptr;
    used_ += size;
    return {frame_, frame_->text.get() + used_ - size - behind};
  }

  bool stalled() override {
    return !again_ && !(frame_ && used_ < frame_->size) && ahead_.empty() && Zstd::stalled();
  }

 private:
  static constexpr std::size_t kLargestText = std::size_t{64} << 20;

  struct Frame {
    std::string packed;
    std::unique_ptr<char[]> text =
        std::make_unique_for_overwrite<char[]>(kLargestText);  // Untouched pages cost nothing.
    std::size_t size = 0;
    bool failed = false;
    Task task;

    void unpack() {
      thread_local const UnpackContext context = new_unpack_context();
      size = ZSTD_decompressDCtx(context.get(), text.get(), kLargestText, packed.data(), packed.size());
      failed = ZSTD_isError(size) != 0;
      if (failed) size = 0;
    }
  };

  bool next_frame() {
    if (frame_) spare_.push_back(std::move(frame_));
    if (!in_frame()) look_ahead();
    if (ahead_.empty()) return false;
    frame_ = std::move(ahead_.front());
    ahead_.pop_front();
    used_ = 0;
    frame_->task.wait();
    if (frame_->failed)
      again_ = std::make_unique<Zstd>(Input(text_source(std::move(frame_->packed), name())));
    return true;
  }

  void look_ahead() {
    while (Task::threads() > 1 && ahead_.size() <= Task::threads()) {
      try {
        // Most other files are one large frame, which is not worth much memory to find out.
        if (input_.stalled()) return;
        const bool is_pzstd = starts_pzstd_header(input_.peek_available(0));
        const auto size = size_of_next_frame(input_, std::size_t{is_pzstd ? 16U : 4U} << 20, Patience::None);
        const bool is_alone = size && ahead_.empty() && spare_.empty() && input_.arrived() == *size;
        if (!size || is_alone) return;
        start(*size);
      } catch (const Error&) {
        return;  // The input throws it again when the reader gets that far.
      }
    }
  }

  void start(std::size_t packed_size) {
    const auto unlent =
        std::ranges::find_if(spare_, [](const auto& frame) { return frame.use_count() == 1; });
    ahead_.push_back(unlent != spare_.end() ? std::move(*unlent) : std::make_shared<Frame>());
    if (unlent != spare_.end()) spare_.erase(unlent);
    Frame& frame = *ahead_.back();
    input_.take(packed_size, frame.packed);
    packed_bytes_ += packed_size;
    frame.task.start([&frame] { frame.unpack(); });
  }

  std::shared_ptr<Frame> frame_;
  std::size_t used_ = 0;
  std::unique_ptr<Zstd> again_;  // For a frame that failed.
  std::deque<std::shared_ptr<Frame>> ahead_;
  std::vector<std::shared_ptr<Frame>> spare_;
};

// These three are not read through libarchive, which checks no CRC of gzip, takes a damaged stream of bzip2
// for the end, and at a cut drops what it has unpacked.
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

class Bzip2 : public Decompressor {
 public:
  explicit Bzip2(Input input) : Decompressor(std::move(input), "bzip2") {}
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

 private:
  Step decode(std::string_view in, std::span<char> out) override {
    if (!in_frame()) BZ2_bzDecompressEnd(&stream_);
    if (!in_frame() && BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    stream_.next_in = const_cast<char*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = out.data();
    stream_.avail_out = out.size();
    const int status = BZ2_bzDecompress(&stream_);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == BZ_STREAM_END,
            status >= BZ_OK                 ? nullptr
            : status == BZ_DATA_ERROR_MAGIC ? "a stream lacks its header"
                                            : "a check fails"};
  }

  bz_stream stream_{};
};

class Xz : public Decompressor {
 public:
  explicit Xz(Input input) : Decompressor(std::move(input), "xz") {}
  ~Xz() override { lzma_end(&stream_); }

 private:
  Step decode(std::string_view in, std::span<char> out) override {
    if (!in_frame() && lzma_stream_decoder(&stream_, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
    stream_.next_in = reinterpret_cast<const std::uint8_t*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    stream_.avail_out = out.size();
    const lzma_ret status = lzma_code(&stream_, LZMA_RUN);
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
    const bool is_sound = status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR;
    return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == LZMA_STREAM_END,
            is_sound                      ? nullptr
            : status == LZMA_FORMAT_ERROR ? "a stream lacks its header"
                                          : "a check fails"};
  }

  lzma_stream stream_{};
};

}  // namespace

bool is_tar_padding(std::string_view rest, std::uint64_t offset) {
  return rest.size() < kTarRecord && (offset + rest.size()) % kTarBlock == 0 &&
         rest.find_first_not_of('\0') == std::string_view::npos;
}

Input decompressed(Input input, Lookahead lookahead) {
  const std::string_view start = input.peek(4);
  if (starts_zstd_frame(start) && lookahead == Lookahead::Frames)
    return Input(std::make_unique<ParallelZstd>(std::move(input)));
  if (starts_zstd_frame(start)) return Input(std::make_unique<Zstd>(std::move(input)));
  if (start.starts_with("\x1f\x8b")) return Input(std::make_unique<Gzip>(std::move(input)));
  if (start.starts_with("BZh")) return Input(std::make_unique<Bzip2>(std::move(input)));
  if (start == "\3757zX") return Input(std::make_unique<Xz>(std::move(input)));
  return input;
}

}  // namespace plypipe::inline io
