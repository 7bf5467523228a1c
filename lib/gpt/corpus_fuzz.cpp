#include "gpt/corpus.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace plypipe;
  try {
    Corpus corpus(std::nullopt);
    corpus.read(Input(memory_source(std::string(data, size))));
    TrainingData records(0.1);
    corpus.pour_into(records, Log::silent());
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
