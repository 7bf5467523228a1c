#include <cstdint>

#include "base/error.hpp"
#include "knn/model.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  try {
    const knn::Model model = knn::read_model(Safetensors("fuzz", std::string(data, data + size)));
    const knn::Query query = {knn::FirstMove{}, Result::Draw, 1500};
    const auto found = knn::Index(model.counts, White).nearest(query, model.settings.k);
    knn::estimate(model.settings.estimator, found.neighbours, query.opponent);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
