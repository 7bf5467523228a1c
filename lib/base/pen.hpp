#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace plypipe::inline base {

// Appends short pieces to a string without checking for room at each. The string is whole again when the pen
// goes.
class Pen {
 public:
  Pen(std::string& out, std::size_t most_bytes) : out_(out) {
    const std::size_t start = out.size();
    out.resize(start + most_bytes + kSlack);
    at_ = out.data() + start;
  }
  Pen(const Pen&) = delete;
  Pen& operator=(const Pen&) = delete;
  ~Pen() { out_.resize(at_ - out_.data()); }

  char*& at() { return at_; }

  Pen& operator<<(char c) {
    *at_++ = c;
    return *this;
  }
  Pen& operator<<(std::string_view text) {
    const char* from = text.data();
    const std::size_t size = text.size();
    if (size >= 8 && size <= 16) {
      std::memcpy(at_, from, 8);
      std::memcpy(at_ + size - 8, from + size - 8, 8);
    } else if (size > 0) {
      std::memcpy(at_, from, size);
    }
    at_ += size;
    return *this;
  }

  void put_if(bool condition, char c) {
    *at_ = c;
    at_ += condition ? 1 : 0;
  }

  // With zeros before it, up to `least_digits`, which is at most 4. The usual sizes take no branch.
  void number(std::uint64_t value, int least_digits = 1) {
    if (value >= 10'000) [[unlikely]] {
      number(value / 10'000);
      return number(value % 10'000, 4);
    }
    const auto small = static_cast<std::uint32_t>(value);
    const std::uint32_t pairs = small / 100 | small % 100 << 16, tens = pairs * 103 >> 10 & 0x000F000F;
    const std::uint32_t digits = tens | (pairs - 10 * tens) << 8;
    const int zeros = __builtin_ctz(digits | 1U << (32 - 8 * least_digits)) / 8;
    const std::uint32_t text = (digits | 0x30303030) >> (8 * zeros);
    std::memcpy(at_, &text, sizeof text);
    at_ += 4 - zeros;
  }

  void signed_number(std::int64_t value) {
    put_if(value < 0, '-');
    number(value < 0 ? -value : value);
  }

 private:
  static constexpr std::size_t kSlack = 8;  // Which a piece may write beyond its end.

  std::string& out_;
  char* at_;
};

}  // namespace plypipe::inline base
