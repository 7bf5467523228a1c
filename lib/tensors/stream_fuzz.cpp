#include <cstdint>

#include "base/bytes.hpp"
#include "io/testing.hpp"
#include "tensors/stream.hpp"

using namespace plypipe;
using namespace plypipe::tensors;

// Whatever the reader lets through must be safe to unpack and to label.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    TensorReader reader(Input(memory_source(std::string(bytes_of_all(std::span(data, size))), 1 + size % 97)),
                        size % 2 == 0);
    for (auto records = reader.next(); !records.empty(); records = reader.next())
      for (const TensorRecord& record : records) {
        for (const auto& [name, label] : kLabelNames) label_of(record, label);
        if (record.position().king(White) != record.king(White)) __builtin_trap();
      }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
