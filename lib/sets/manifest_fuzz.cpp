#include <cstdint>

#include "base/error.hpp"
#include "sets/manifest.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  try {
    sets::manifest_text(sets::parse_manifest(std::string(data, data + size), "input"));
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
