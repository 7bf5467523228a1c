#include "nn/bags.hpp"

#include "nn/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/bags.cpp"
#include <hwy/foreach_target.h>

#include "nn/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace plypipe::nn::HWY_NAMESPACE {

// Four vectors at a time stay in registers while a bag goes by.
template <class Body>
HWY_INLINE void each_four_vectors(std::size_t columns, const Body& body) {
  const hn::CappedTag<float, kBagColumns / 2> wide;
  const hn::CappedTag<float, kBagColumns / 4> narrow;
  std::size_t i = 0;
  for (; i + 4 * hn::Lanes(wide) <= columns; i += 4 * hn::Lanes(wide)) body(wide, i);
  for (; i < columns; i += 4 * hn::Lanes(narrow)) body(narrow, i);
}

void add_bag_sums(ConstMatrix table, const EmbeddingBags& bags, std::size_t first, Matrix out) {
  for (std::size_t bag = 0; bag < out.rows; ++bag)
    each_four_vectors(out.columns, [=, ids = bags[first + bag]](auto d, std::size_t i) HWY_ATTR {
      const std::size_t n = Lanes(d);
      float* sum = out[bag] + i;
      auto a = LoadU(d, sum), b = LoadU(d, sum + n), c = LoadU(d, sum + 2 * n), e = LoadU(d, sum + 3 * n);
      for (const EmbeddingBags::Id id : ids) {
        const float* row = table[id] + i;
        a += LoadU(d, row);
        b += LoadU(d, row + n);
        c += LoadU(d, row + 2 * n);
        e += LoadU(d, row + 3 * n);
      }
      StoreU(a, d, sum);
      StoreU(b, d, sum + n);
      StoreU(c, d, sum + 2 * n);
      StoreU(e, d, sum + 3 * n);
    });
}

void bag_sums_backward(const EmbeddingBags& bags, ConstMatrix d_out, Matrix d_table) {
  for (std::size_t bag = 0; bag < bags.size(); ++bag)
    each_four_vectors(d_out.columns, [=, ids = bags[bag]](auto d, std::size_t i) HWY_ATTR {
      const std::size_t n = Lanes(d);
      const float* in = d_out[bag] + i;
      const auto a = LoadU(d, in), b = LoadU(d, in + n), c = LoadU(d, in + 2 * n), e = LoadU(d, in + 3 * n);
      for (const EmbeddingBags::Id id : ids) {
        float* row = d_table[id] + i;
        StoreU(LoadU(d, row) + a, d, row);
        StoreU(LoadU(d, row + n) + b, d, row + n);
        StoreU(LoadU(d, row + 2 * n) + c, d, row + 2 * n);
        StoreU(LoadU(d, row + 3 * n) + e, d, row + 3 * n);
      }
    });
}

}  // namespace plypipe::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plypipe::nn {

HWY_EXPORT(add_bag_sums);
HWY_EXPORT(bag_sums_backward);

void add_bag_sums(ConstMatrix table, const EmbeddingBags& bags, std::size_t first, Matrix out) {
  HWY_DYNAMIC_DISPATCH(add_bag_sums)(table, bags, first, out);
}

void bag_sums_backward(const EmbeddingBags& bags, ConstMatrix d_out, Matrix d_table) {
  HWY_DYNAMIC_DISPATCH(bag_sums_backward)(bags, d_out, d_table);
}

}  // namespace plypipe::nn
#endif
