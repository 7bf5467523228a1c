#include <cstdint>

#include "io/testing.hpp"
#include "movevec/vectors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  using namespace plypipe::movevec;
  try {
    read_vectors(Input(memory_source(std::string(data, data + size)))).normalise();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
