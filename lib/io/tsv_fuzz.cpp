#include <cstdint>

#include "io/testing.hpp"
#include "io/tsv.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  try {
    TsvReader table(Input(memory_source(std::string(data, data + size))));
    while (table.next()) table.number_if_known<double>(table.column(table.header().back()));
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
