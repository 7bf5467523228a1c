#include "nn/batch_divider.hpp"

#include <algorithm>
#include <numeric>

namespace plypipe {

const std::vector<Batch>& BatchDivider::divide(Batch batch) {
  // So many records a thread even out by themselves, and sorting them would cost more than it saves.
  constexpr std::size_t kPlenty = 128;
  const std::size_t threads = shares_.size();
  if (threads > 1 && batch.size() < kPlenty * threads) {
    deal_longest_first(batch);
    return shares_;
  }
  for (std::size_t i = 0; i < threads; ++i) {
    const std::size_t from = batch.size() * i / threads, to = batch.size() * (i + 1) / threads;
    shares_[i] = batch.subspan(from, to - from);
  }
  return shares_;
}

void BatchDivider::deal_longest_first(Batch batch) {
  by_length_.resize(batch.size());
  std::iota(by_length_.begin(), by_length_.end(), 0);
  std::sort(by_length_.begin(), by_length_.end(), [batch](std::size_t a, std::size_t b) {
    return std::pair(batch[a].size(), b) > std::pair(batch[b].size(), a);
  });
  for (Pile& pile : piles_) {
    pile.records.clear();
    pile.bytes = 0;
  }
  for (const std::size_t i : by_length_) {
    Pile& lightest = *std::min_element(piles_.begin(), piles_.end(),
                                       [](const Pile& a, const Pile& b) { return a.bytes < b.bytes; });
    lightest.records.push_back(batch[i]);
    lightest.bytes += batch[i].size();
  }
  for (std::size_t i = 0; i < piles_.size(); ++i) shares_[i] = piles_[i].records;
}

}  // namespace plypipe
