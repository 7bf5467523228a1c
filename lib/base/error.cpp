#include "base/error.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

namespace plypipe::inline base {

void throw_errno(std::string_view place, std::string_view action) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(place, fmt::format("cannot {}: {}", action, cause));
}

}  // namespace plypipe::inline base
