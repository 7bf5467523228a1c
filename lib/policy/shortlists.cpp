#include "policy/shortlists.hpp"

#include <algorithm>

namespace plypipe::policy {

void Shortlists::add(std::span<const float> logits, std::size_t first, std::size_t count, std::size_t most) {
  sizes.push_back(std::min(count, most));
  moves.resize(moves.size() + sizes.back());
  const auto list = std::span(moves).last(sizes.back());
  for (std::size_t i = 0; i < count; ++i) {
    // Each move sinks in from the end, past those that it beats.
    std::size_t place = std::min(i, list.size());
    for (; place > 0 && logits[first + i] > logits[list[place - 1]]; --place)
      if (place < list.size()) list[place] = list[place - 1];
    if (place < list.size()) list[place] = first + i;
  }
}

void Shortlists::trim(std::span<const float> logits, float gap) {
  const std::size_t best = moves.size() - sizes.back();
  for (; sizes.back() > 1 && logits[moves.back()] < logits[moves[best]] - gap; --sizes.back())
    moves.pop_back();
}

void Shortlists::clear() {
  moves.clear();
  sizes.clear();
}

}  // namespace plypipe::policy
