#include "tensors/stream.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "base/bytes.hpp"
#include "io/input.hpp"

namespace plypipe::tensors {
namespace {

constexpr std::uint32_t kFormatVersion = 1;
constexpr std::string_view kEndMagic = "\x89PLYTEND";
constexpr std::size_t kRecordSize = sizeof(TensorRecord);
constexpr std::size_t kBlockRecords = 4096;

// Headers and trailers are as long as a record, and end in a zero byte, which no record does.
struct Header {
  std::uint64_t magic = load<std::uint64_t>(kTensorMagic.data());
  std::uint32_t version = kFormatVersion;
  std::uint32_t label = 0;
  std::array<char, 48> zeros{};
};

struct Trailer {
  std::uint64_t magic = load<std::uint64_t>(kEndMagic.data());
  std::uint64_t records = 0;
  std::array<char, 48> zeros{};
};

static_assert(sizeof(Header) == kRecordSize && sizeof(Trailer) == kRecordSize);

}  // namespace

std::string tensor_header(Label label) {
  return std::string(bytes_of(Header{.label = static_cast<std::uint32_t>(label)}));
}

std::string tensor_trailer(std::uint64_t records) {
  return std::string(bytes_of(Trailer{.records = records}));
}

TensorReader::TensorReader(Input input, bool allow_truncated)
    : input_(std::move(input)), allow_truncated_(allow_truncated), block_(kBlockRecords) {
  const StreamKind kind = sniff_kind(input_);
  if (kind != StreamKind::Tensors && kind != StreamKind::Empty)
    throw_wrong_kind(input_, kind, StreamKind::Tensors);
}

std::span<const TensorRecord> TensorReader::next() {
  while (next_ < bytes_ / kRecordSize || refill()) {
    const std::size_t first = next_;
    while (records_ && next_ < bytes_ / kRecordSize && block_[next_].is_well_formed()) ++next_;
    if (next_ > first) {
      *records_ += next_ - first;
      return std::span(block_).subspan(first, next_ - first);
    }
    read_frame(block_[next_]);
    ++next_;
  }
  return {};
}

// Waits for one whole record, and takes as many more as have arrived.
bool TensorReader::refill() {
  const std::span room(reinterpret_cast<char*>(block_.data()), kBlockRecords * kRecordSize);
  const std::size_t used = std::exchange(next_, 0) * kRecordSize;
  std::memmove(room.data(), room.data() + used, bytes_ - used);
  bytes_ -= used;
  bytes_before_block_ += used;
  try {
    while (bytes_ < kRecordSize) {
      const std::size_t got = input_.read(room.subspan(bytes_));
      if (got == 0 && bytes_ == 0 && !records_) return false;
      if (got == 0)
        throw TruncatedError(input_.name(), fmt::format("the tensor stream is cut off after {} bytes",
                                                        bytes_before_block_ + bytes_));
      bytes_ += got;
    }
  } catch (const TruncatedError&) {
    if (!allow_truncated_) throw;
  }
  return bytes_ >= kRecordSize;
}

void TensorReader::read_frame(const TensorRecord& frame) {
  const std::string_view bytes = bytes_of(frame);
  if (bytes.starts_with(kTensorMagic)) {
    const auto header = load<Header>(bytes.data());
    if (records_ && !allow_truncated_) fail("a tensor stream is cut off, and another begins");
    if (header.version != kFormatVersion)
      fail(fmt::format("the tensor stream has format version {}, and this release reads version {}",
                       header.version, kFormatVersion));
    if (header.label >= kLabelNames.size()) fail("the tensor stream has an unknown label");
    label_ = static_cast<Label>(header.label);
    records_ = 0;
  } else if (!records_) {
    fail("other data follows the tensor stream");
  } else if (bytes.starts_with(kEndMagic)) {
    if (const auto written = load<Trailer>(bytes.data()).records; written != *records_)
      fail(fmt::format("the tensor stream should hold {} positions, but holds {}", written, *records_));
    records_.reset();
  } else {
    fail("the tensor stream is damaged");
  }
}

std::string TensorReader::where(const TensorRecord& record) const {
  return fmt::format("{}: byte {}", input_.name(),
                     bytes_before_block_ + (&record - block_.data()) * kRecordSize);
}

void TensorReader::fail(std::string_view cause) const { throw Error(where(block_[next_]), cause); }

}  // namespace plypipe::tensors
