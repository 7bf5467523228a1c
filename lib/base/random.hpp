#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace plypipe::inline base {

enum class Seed : std::uint64_t {};

// The SplitMix64 finaliser: a bijection that spreads every input bit over the output.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// Maps uniform bits to [0, 1).
constexpr double unit_interval(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

// Seeded random numbers that are the same with every standard library, which <random>'s
// distributions are not. Each stream of a seed is independent: give game i the stream i.
class Random {
 public:
  constexpr explicit Random(Seed seed, std::uint64_t stream = 0)
      : state_(scramble(scramble(static_cast<std::uint64_t>(seed) + kStep) + stream)) {}

  constexpr std::uint64_t bits() { return scramble(state_ += kStep); }
  constexpr double uniform() { return unit_interval(bits()); }
  // In [0, bound). The bias, at most bound / 2^64, is far below anything measurable.
  constexpr std::uint64_t below(std::uint64_t bound) { return bits() % bound; }
  double normal();

  template <class T>
  void shuffle(std::span<T> items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;
  std::uint64_t state_;
};

}  // namespace plypipe::inline base
