#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/command.hpp"
#include "uci/client/replies.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace plypipe;
  using namespace plypipe::uci;
  SearchReport report;
  for (const std::string_view line : split({reinterpret_cast<const char*>(data), size}, '\n')) {
    report.read(line);
    try {
      if (const auto option = parse_listed_option(line)) option->checked(option->default_value);
      split_command(line);
    } catch (const UsageError&) {
      continue;
    }
  }
  report.score();
  report.line_from(Position());
  if (report.best_lines(3).size() > 3) std::abort();
  return 0;
}
