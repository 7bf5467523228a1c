#include "io/safetensors.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <simdjson.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/input.hpp"
#include "io/output.hpp"

namespace plypipe::inline io {
namespace {

std::string shape_text(const Shape& shape) {
  std::vector<std::string> sizes;
  for (const std::size_t size : shape) sizes.push_back(std::to_string(size));
  return '[' + join(sizes, ", ") + ']';
}

float from_half(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31, fraction = bits & 1023;
  if (exponent == 31) return std::numeric_limits<float>::quiet_NaN();
  const float size = exponent == 0 ? std::ldexp(static_cast<float>(fraction), -24)
                                   : std::ldexp(static_cast<float>(1024 + fraction), exponent - 25);
  return (bits >> 15) != 0 ? -size : size;
}

float from_bfloat(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
float from_double(double value) { return static_cast<float>(value); }

template <class Stored>
std::vector<float> converted(std::string_view bytes, float (*convert)(Stored)) {
  std::vector<float> all(bytes.size() / sizeof(Stored));
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = convert(load<Stored>(&bytes[i * sizeof(Stored)]));
  return all;
}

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

std::size_t element_count(const Shape& shape) {
  std::size_t count = 1;
  for (const std::size_t size : shape) count *= size;
  return count;
}

std::size_t dtype_size(std::string_view dtype) {
  if (dtype == "BOOL" || dtype == "U8" || dtype == "I8") return 1;
  if (dtype == "F16" || dtype == "BF16" || dtype == "U16" || dtype == "I16") return 2;
  if (dtype == "F32" || dtype == "U32" || dtype == "I32") return 4;
  if (dtype == "F64" || dtype == "U64" || dtype == "I64") return 8;
  return 0;
}

const std::string& Safetensors::text(std::string_view key) const {
  const auto found = metadata_.find(key);
  if (found == metadata_.end()) throw Error(name_, "the metadata lacks " + excerpt(key));
  return found->second;
}

std::int64_t Safetensors::integer(std::string_view key, std::int64_t least, std::int64_t most) const {
  const auto value = parse_number<std::int64_t>(text(key));
  if (value && *value >= least && *value <= most) return *value;
  throw Error(name_, fmt::format("metadata {} is {}, not a whole number from {} to {}", excerpt(key),
                                 excerpt(text(key)), least, most));
}

double Safetensors::real(std::string_view key) const {
  const auto value = parse_number<double>(text(key));
  if (value && std::isfinite(*value)) return *value;
  throw Error(name_, fmt::format("metadata {} is {}, not a number", excerpt(key), excerpt(text(key))));
}

const Safetensors::Tensor& Safetensors::find(std::string_view tensor) const {
  const auto found = tensors_.find(tensor);
  if (found == tensors_.end()) throw Error(name_, "lacks the tensor " + excerpt(tensor));
  return found->second;
}

const Shape& Safetensors::shape(std::string_view tensor, std::size_t rank) const {
  const Shape& shape = find(tensor).shape;
  if (shape.size() == rank) return shape;
  throw Error(name_, fmt::format("tensor {} has {} dimensions, not {}", excerpt(tensor), shape.size(), rank));
}

std::string_view Safetensors::bytes_in(std::string_view tensor, std::string_view dtype,
                                       const Shape& shape) const {
  const Tensor& found = find(tensor);
  if (found.dtype != dtype || found.shape != shape)
    throw Error(name_, fmt::format("tensor {} is {} {}, not {} {}", excerpt(tensor), found.dtype,
                                   shape_text(found.shape), dtype, shape_text(shape)));
  return std::string_view(bytes_).substr(found.offset, found.size);
}

std::vector<float> Safetensors::floats(std::string_view tensor, const Shape& shape) const {
  const std::string& dtype = find(tensor).dtype;
  std::vector<float> all;
  if (dtype == "F16") {
    all = converted(bytes_in(tensor, dtype, shape), from_half);
  } else if (dtype == "BF16") {
    all = converted(bytes_in(tensor, dtype, shape), from_bfloat);
  } else if (dtype == "F64") {
    all = converted(bytes_in(tensor, dtype, shape), from_double);
  } else {
    all = values<float>(tensor, shape);
  }
  if (!std::all_of(all.begin(), all.end(), [](float value) { return std::isfinite(value); }))
    throw Error(name_, fmt::format("tensor {} holds NaN or infinity", excerpt(tensor)));
  return all;
}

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

void SafetensorsWriter::add_bytes(std::string name, std::string dtype, Shape shape, std::string_view bytes) {
  assert(element_count(shape) * dtype_size(dtype) == bytes.size());
  // The format allows no gaps, so only putting wide types first keeps each tensor aligned.
  const auto narrower = [&](const Entry& entry) { return dtype_size(entry.dtype) < dtype_size(dtype); };
  const auto place = std::find_if(entries_.begin(), entries_.end(), narrower);
  entries_.insert(place, {std::move(name), std::move(dtype), std::move(shape), std::string(bytes)});
}

void SafetensorsWriter::add_bfloats(std::string name, Shape shape, std::span<const float> values) {
  std::string bytes;
  for (const float value : values)
    bytes += bytes_of(static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(value) + 0x8000) >> 16));
  add_bytes(std::move(name), "BF16", std::move(shape), bytes);
}

std::string SafetensorsWriter::bytes() const {
  using Json = nlohmann::ordered_json;
  Json index = {{"__metadata__", metadata_}};
  std::size_t offset = 0;
  for (const Entry& entry : entries_) {
    index[entry.name] = {{"dtype", entry.dtype},
                         {"shape", entry.shape},
                         {"data_offsets", {offset, offset + entry.bytes.size()}}};
    offset += entry.bytes.size();
  }
  std::string header = index.dump(-1, ' ', false, Json::error_handler_t::replace);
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

}  // namespace plypipe::inline io
