#include "gpt/corpus.hpp"
#include "io/testing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace plypipe;
  using namespace plypipe::gpt;
  try {
    Corpus corpus(std::nullopt);
    read_token_games(Input(memory_source(std::string(data, size))), corpus.ids(),
                     [&](const auto& words) { corpus.add(words); });
    train::TrainingData records(0.1);
    corpus.pour_into(records, Log::silent());
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
