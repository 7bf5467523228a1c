#include <cstdint>

#include "base/error.hpp"
#include "knn/model.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  using namespace plypipe::knn;
  try {
    const Model model = read_model(Safetensors("fuzz", std::string(data, data + size)));
    const Query query = {FirstMove{}, Result::Draw, 1500};
    const auto found = Index(model.counts, White).nearest(query, model.settings.k);
    estimate(model.settings.estimator, found.neighbours, query.opponent);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
