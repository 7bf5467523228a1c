#include <cstdint>

#include "steps/dry_run.hpp"
#include "steps/variables.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe::steps;
  const std::string text(data, data + size);
  if (const auto steps = parse_dry_run(text + "@end\n"))
    for (const Step& step : *steps) with_folder_named(step.recipe, step.target, "OUT");
  misspelt_variables({text.substr(0, 8)}, {text});
  return 0;
}
