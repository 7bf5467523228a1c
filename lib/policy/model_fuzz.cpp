#include "base/error.hpp"
#include "base/text.hpp"
#include "policy/testing.hpp"

// No whole model is small enough to mutate, so each word of the input changes one metadata entry of a good
// one: its first byte picks the key, and the rest is the value.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace plypipe;
  using namespace plypipe::policy;
  constexpr std::array kKeys{"version",   "width",     "layers",     "shortlist",
                             "players",   "player.0",  "player.1",   "own.rating",
                             "own.year",  "own.speed", "own.player", "player.0.spellings",
                             "repertoire"};
  static const SafetensorsWriter good = model_file(untrained_model(8, 2));
  SafetensorsWriter file = good;
  for (const std::string_view word : split_words({data, size}))
    file.set(kKeys[static_cast<unsigned char>(word.front()) % kKeys.size()], std::string(word.substr(1)));
  try {
    const Model model = read_model(Safetensors("fuzz", file.bytes()));
    const QuantisedModel quantised(model);
    Predictor predictor(quantised);
    predictor.log_probabilities(predictor.follow({}), model.own);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
