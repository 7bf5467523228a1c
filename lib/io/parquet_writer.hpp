#pragma once

#include <memory>
#include <string>

#include "io/compress.hpp"

namespace plypipe::inline io {

// Writes a TSV table, or games as CSV, to a descriptor as Parquet. The header alone decides the schema.
std::unique_ptr<Compressor> make_parquet_writer(int fd, std::string name);

}  // namespace plypipe::inline io
