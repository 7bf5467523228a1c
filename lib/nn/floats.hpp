#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace plypipe {

inline constexpr std::size_t kCacheLine = 64;  // In bytes; also the widest vector register of x86.

template <class T>
struct CacheLineAllocator {
  using value_type = T;

  CacheLineAllocator() = default;
  template <class U>
  explicit CacheLineAllocator(CacheLineAllocator<U>) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{kCacheLine}));
  }
  void deallocate(T* items, std::size_t) { ::operator delete(items, std::align_val_t{kCacheLine}); }
  bool operator==(const CacheLineAllocator&) const = default;
};

template <class T>
using Aligned = std::vector<T, CacheLineAllocator<T>>;
using Floats = Aligned<float>;

}  // namespace plypipe
