#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace plypipe::inline base {

// Bad data or failed I/O. A tool prints it after its own name and exits with 1.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause) : std::runtime_error(cause) {}
  Error(std::string_view place, std::string_view cause)
      : std::runtime_error(std::string(place).append(": ").append(cause)) {}
};

// A mistake on the command line: exit 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

// Whoever read our stdout has gone, as `head` does. No failure: the tool ends quietly with 0.
class OutputClosed : public std::exception {};

// Throws "PLACE: cannot ACTION: <what errno says>".
[[noreturn]] void throw_errno(std::string_view place, std::string_view action);

}  // namespace plypipe::inline base
