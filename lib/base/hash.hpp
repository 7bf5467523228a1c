#pragma once

#include <cstdint>
#include <string_view>

namespace plypipe {

// XXH3. Stored splits and shards depend on these values, so the function can never change.
// To hash several pieces, pass each result as the next seed.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace plypipe
