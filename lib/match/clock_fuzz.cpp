#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "match/referee.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  using namespace plypipe::match;
  TimeControl control;
  try {
    control = parse_time_control({reinterpret_cast<const char*>(data), size});
  } catch (const UsageError&) {
    return 0;
  }
  if (parse_time_control(control.text()) != control) std::abort();
  return 0;
}
