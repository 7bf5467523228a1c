#include "base/error.hpp"
#include "gpt/config.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace plypipe;
  using namespace plypipe::gpt;
  ConfigFile file;
  try {
    file = parse_gpt_config({data, size}, "fuzz");
  } catch (const Error&) {
    return 0;
  }
  const ConfigFile again = parse_gpt_config(gpt_config_json(file, 0), "rewritten");
  if (again.config.weight_count() != file.config.weight_count()) __builtin_trap();
  return 0;
}
