// Opens a safetensors file and checks its header against its size.
#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "io/input.hpp"
#include "io/safetensors.hpp"
#include "io/stream_kind.hpp"

namespace plypipe {
namespace {

constexpr std::size_t kSizeField = sizeof(std::uint64_t);
constexpr std::uint64_t kLongestHeader = 100'000'000;  // The format's own limit.

std::optional<Shape> read_sizes(simdjson::simdjson_result<simdjson::dom::element> json) {
  simdjson::dom::array array;
  if (json.get(array) != simdjson::SUCCESS) return std::nullopt;
  Shape sizes;
  for (const simdjson::dom::element item : array) {
    std::uint64_t size = 0;
    if (item.get(size) != simdjson::SUCCESS) return std::nullopt;
    sizes.push_back(size);
  }
  return sizes;
}

// The offset still counts from the end of the header.
Safetensors::Tensor read_tensor(std::string_view place, simdjson::dom::element json) {
  std::string_view dtype;
  const auto shape = read_sizes(json["shape"]), ends = read_sizes(json["data_offsets"]);
  if (json["dtype"].get(dtype) != simdjson::SUCCESS || !shape || !ends || ends->size() != 2)
    throw Error(place, "lacks a valid dtype, shape or data_offsets");
  std::size_t size = dtype_size(dtype);
  if (size == 0) throw Error(place, "has the unknown dtype " + excerpt(dtype));
  for (const std::size_t dimension : *shape)
    if (__builtin_mul_overflow(size, dimension, &size)) throw Error(place, "has an impossibly large shape");
  if (ends->back() < ends->front() || ends->back() - ends->front() != size)
    throw Error(place, "has a shape that does not match its size");
  return {std::string(dtype), *shape, ends->front(), size};
}

Metadata read_metadata(std::string_view file, simdjson::dom::element json) {
  Metadata metadata;
  simdjson::dom::object object;
  if (json.is_null()) return metadata;
  if (json.get(object) != simdjson::SUCCESS) throw Error(file, "the metadata is not a JSON object");
  for (const auto [key, value] : object) {
    std::string_view text;
    if (value.get(text) != simdjson::SUCCESS) throw Error(file, "metadata " + excerpt(key) + " is not text");
    metadata.emplace(key, text);
  }
  return metadata;
}

}  // namespace

Safetensors Safetensors::open(const std::string& path) {
  Input input = open_input(path, Log::silent());
  // A wrong file may be a month of games, so look before reading it all.
  if (const StreamKind kind = sniff_kind(input); kind != StreamKind::Model) {
    input.throw_if_failed();
    const char* found = kind == StreamKind::Empty ? "is empty" : "is not a safetensors file";
    throw Error(input.name(), fmt::format("{}, so it holds no model", found));
  }
  return {input.name(), input.read_to_end()};
}

Safetensors::Safetensors(std::string name, std::string bytes)
    : name_(std::move(name)), bytes_(std::move(bytes)) {
  if (bytes_.size() < kSizeField) throw Error(name_, "is cut off before its header");
  const auto header_size = load<std::uint64_t>(bytes_.data());
  if (header_size > kLongestHeader) throw Error(name_, "is not a safetensors file");
  if (header_size > bytes_.size() - kSizeField) throw Error(name_, "is cut off inside its header");
  parse_header(std::string_view(bytes_).substr(kSizeField, header_size));
  check_layout(kSizeField + header_size);
}

void Safetensors::parse_header(std::string_view header) {
  simdjson::dom::parser parser;
  simdjson::dom::object root;
  if (parser.parse(header.data(), header.size()).get(root) != simdjson::SUCCESS)
    throw Error(name_, "is damaged: its header is not a JSON object");
  for (const auto [key, value] : root) {
    if (key == "__metadata__") {
      metadata_ = read_metadata(name_, value);
      continue;
    }
    const std::string place = fmt::format("{}: tensor {}", name_, excerpt(key));
    if (!tensors_.emplace(key, read_tensor(place, value)).second) throw Error(place, "appears twice");
  }
}

void Safetensors::check_layout(std::size_t data_start) {
  std::vector<std::pair<std::size_t, std::size_t>> pieces;
  for (auto& [name, tensor] : tensors_) {
    pieces.emplace_back(tensor.offset, tensor.size);
    tensor.offset += data_start;
  }
  std::sort(pieces.begin(), pieces.end());

  const std::size_t data_size = bytes_.size() - data_start;
  std::size_t filled = 0;
  for (const auto& [offset, size] : pieces) {
    if (offset != filled) throw Error(name_, "is damaged: its tensors overlap or leave a gap");
    if (size > data_size - filled)
      throw Error(name_, fmt::format("is cut off: its tensors need more than its {} bytes", bytes_.size()));
    filled += size;
  }
  if (filled != data_size)
    throw Error(name_, fmt::format("is damaged: {} bytes follow its last tensor", data_size - filled));
}

}  // namespace plypipe
