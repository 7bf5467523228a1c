#pragma once

#include <map>

#include "nn/linear.hpp"
#include "nn/quantised/linear.hpp"
#include "nn/quantised/table.hpp"

namespace plypipe::nn {

// A trained model's products and tables in integers, for any number of threads. The parameters must outlive
// it, unchanged.
struct QuantisedWeights {
  explicit QuantisedWeights(const Parameters& parameters);

  std::span<const float> floats;
  std::map<std::size_t, QuantisedLinear> products;  // By the offset of their slot.
  std::map<std::size_t, QuantisedTable> tables;
};

// One thread's counterpart of FloatArithmetic, for prediction. It works in place and keeps nothing, so the
// layers can share their activations, which then stay in the cache.
struct QuantisedArithmetic {
  static constexpr bool kKeepsActivations = false;

  const QuantisedWeights& quantised;
  std::span<const float> weights = quantised.floats;
  QuantisedLinear::Memory memory;

  void linear(const Linear& layer, ConstMatrix in, Matrix out) {
    quantised.products.at(layer.slot().offset).forward(in, out, memory);
  }
  Matrix add_linear(const Linear& layer, ConstMatrix in, Matrix stream, Dropout, Scratch&) {
    quantised.products.at(layer.slot().offset).add_to(in, stream, memory);
    return stream;
  }
  static void gelu(Matrix values, Scratch&) { nn::gelu(values); }
  void add_sums(const Embedding& table, const EmbeddingBags& bags, std::size_t first, ConstMatrix in,
                Matrix out) const {
    quantised.tables.at(table.slot().offset).add_sums(bags, first, in, out);
  }
};

}  // namespace plypipe::nn
