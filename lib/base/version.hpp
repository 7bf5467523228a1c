#pragma once

#include <string_view>

namespace plypipe::inline base {

inline constexpr std::string_view kVersion = "0.3.0";

}  // namespace plypipe::inline base
