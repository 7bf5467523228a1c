#include "value/packing.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "base/bytes.hpp"
#include "tensors/record.hpp"

namespace plypipe::value {
namespace {

using tensors::TensorRecord;
using RecordSize = train::Spool::RecordSize;

constexpr std::size_t kStride = sizeof(RecordSize) + sizeof(TensorRecord);
constexpr float kLabelSteps = 65534;  // Even, so that a draw is exact.

class BitWriter {
 public:
  explicit BitWriter(std::string& out) : out_(out) {}

  void put(std::uint64_t value, int bits) {
    held_ |= value << count_;
    count_ += bits;
    if (count_ < 32) return;
    out_ += bytes_of(static_cast<std::uint32_t>(held_));
    held_ >>= 32;
    count_ -= 32;
  }
  void finish() { out_ += bytes_of(held_); }

 private:
  std::string& out_;
  std::uint64_t held_ = 0;
  int count_ = 0;
};

class BitReader {
 public:
  explicit BitReader(const char* bytes) : bytes_(bytes) {}

  unsigned take(int bits) {
    const auto word = load<std::uint32_t>(bytes_ + at_ / 8) >> at_ % 8;
    at_ += bits;
    return word & ((1U << bits) - 1);
  }

 private:
  const char* bytes_;
  std::size_t at_ = 0;
};

const TensorRecord& start_record() {
  static const TensorRecord start = [] {
    TensorRecord record;
    record.set_position(Position());
    return record;
  }();
  return start;
}

Bitboard changed_squares(const TensorRecord& a, const TensorRecord& b) {
  return (a.black ^ b.black) | (a.type_bits[0] ^ b.type_bits[0]) | (a.type_bits[1] ^ b.type_bits[1]) |
         (a.type_bits[2] ^ b.type_bits[2]);
}

// For each record: whether its base is the start, the mover, the label, the number of changed squares, and
// for each of those its number, whether it is occupied, and then its piece.
void pack(std::string_view block, std::string& packed) {
  BitWriter out(packed);
  TensorRecord last = start_record();
  for (std::size_t at = sizeof(RecordSize); at < block.size(); at += kStride) {
    const auto record = load<TensorRecord>(&block[at]);
    const Bitboard from_last = changed_squares(last, record),
                   from_start = changed_squares(start_record(), record);
    const bool restarts = std::popcount(from_start) < std::popcount(from_last);
    const Bitboard changed = restarts ? from_start : from_last;
    out.put(unsigned{restarts} | record.mover() << 1, 2);
    out.put(std::lround(record.label * kLabelSteps), 16);
    out.put(std::popcount(changed), 7);
    for (const Square square : Squares(changed)) {
      const bool occupied = has(record.occupied(), square);
      out.put(square | unsigned{occupied} << 6, 7);
      if (occupied) out.put((record.type_on(square) + 1) << 1 | record.color_on(square), 4);
    }
    last = record;
  }
  out.finish();
}

void unpack(std::string_view packed, std::span<char> block) {
  BitReader in(packed.data());
  TensorRecord record = start_record();
  for (std::size_t at = 0; at < block.size(); at += kStride) {
    if (in.take(1) != 0) record = start_record();
    record.flags = TensorRecord::IsPosition | in.take(1) * TensorRecord::BlackToMove;
    record.label = static_cast<float>(in.take(16)) / kLabelSteps;
    for (unsigned changes = in.take(7); changes > 0; --changes) {
      const unsigned square = in.take(6), piece = in.take(1) != 0 ? in.take(4) : 0;
      const auto set = [square](Bitboard& board, Bitboard value) {
        board = (board & ~(Bitboard{1} << square)) | (value & 1) << square;
      };
      set(record.black, piece);
      for (int i = 0; i < 3; ++i) set(record.type_bits[i], piece >> (i + 1));
    }
    constexpr RecordSize kSize = sizeof record;
    std::memcpy(&block[at], &kSize, sizeof kSize);
    std::memcpy(&block[at + sizeof kSize], &record, sizeof record);
  }
}

}  // namespace

const train::BlockCodec kExampleCodec{sizeof(TensorRecord), pack, unpack};

}  // namespace plypipe::value
