#include "base/error.hpp"
#include "io/model_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace plypipe;
  try {
    const Safetensors file("fuzz", std::string(data, size));
    for (const auto& [name, tensor] : file.tensors()) file.floats(name, tensor.shape);
    require_kind(file, {"value", 1, "valuefit"});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
