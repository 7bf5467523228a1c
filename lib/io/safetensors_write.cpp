#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "io/json_text.hpp"
#include "io/output.hpp"
#include "io/safetensors.hpp"

namespace plypipe {

void SafetensorsWriter::add_bytes(std::string name, std::string dtype, Shape shape, std::string_view bytes) {
  assert(element_count(shape) * dtype_size(dtype) == bytes.size());
  // The format allows no gaps, so only putting wide types first keeps each tensor aligned.
  const auto narrower = [&](const Entry& entry) { return dtype_size(entry.dtype) < dtype_size(dtype); };
  const auto place = std::find_if(entries_.begin(), entries_.end(), narrower);
  entries_.insert(place, {std::move(name), std::move(dtype), std::move(shape), std::string(bytes)});
}

std::string SafetensorsWriter::bytes() const {
  std::string header = R"({"__metadata__":{)";
  for (const auto& [key, value] : metadata_)
    header += fmt::format("{}{}:{}", header.back() == '{' ? "" : ",", json_string(key), json_string(value));
  header += '}';

  std::size_t offset = 0;
  for (const Entry& entry : entries_) {
    std::string sizes;
    for (const std::size_t size : entry.shape) sizes += fmt::format("{}{}", sizes.empty() ? "" : ",", size);
    header += fmt::format(R"(,{}:{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})",
                          json_string(entry.name), entry.dtype, sizes, offset, offset + entry.bytes.size());
    offset += entry.bytes.size();
  }
  header += '}';
  header.append(-header.size() % 8, ' ');

  const std::uint64_t header_size = header.size();
  std::string file(bytes_of(header_size));
  file.reserve(file.size() + header.size() + offset);
  file += header;
  for (const Entry& entry : entries_) file += entry.bytes;
  return file;
}

void SafetensorsWriter::write(const std::string& path) const {
  write_file(path, bytes(), Output::Content::Binary);
}

}  // namespace plypipe
