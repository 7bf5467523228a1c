#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/bytes.hpp"

namespace plypipe::inline io {

using Shape = std::vector<std::size_t>;
using Metadata = std::map<std::string, std::string, std::less<>>;

// The format's name for an element type, such as "F32" or "U16".
template <class T>
  requires std::is_arithmetic_v<T>
std::string dtype_of() {
  if (std::is_same_v<T, bool>) return "BOOL";
  const char letter = std::is_floating_point_v<T> ? 'F' : (std::is_signed_v<T> ? 'I' : 'U');
  return letter + std::to_string(8 * sizeof(T));
}

// Builds a safetensors file. The same calls give the same bytes.
class SafetensorsWriter {
 public:
  explicit SafetensorsWriter(Metadata metadata = {}) : metadata_(std::move(metadata)) {}

  void set(std::string key, std::string value) { metadata_[std::move(key)] = std::move(value); }

  // Copies the values: a vector, array or span that holds as many as the shape says.
  template <class Values>
  void add(std::string name, Shape shape, const Values& values) {
    const std::span all(values);
    add_bytes(std::move(name), dtype_of<typename decltype(all)::value_type>(), std::move(shape),
              bytes_of_all(all));
  }
  void add_bytes(std::string name, std::string dtype, Shape shape, std::string_view bytes);
  void add_bfloats(std::string name, Shape shape,
                   std::span<const float> values);  // Rounded, in half the room.

  std::string bytes() const;
  void write(const std::string& path) const;  // As Output does: whole or absent, and "-" is stdout.

 private:
  struct Entry {
    std::string name, dtype;
    Shape shape;
    std::string bytes;
  };

  Metadata metadata_;
  std::vector<Entry> entries_;
};

// A safetensors file in memory. Once it is constructed, its tensors are known to fill the file exactly, so
// no shape can ask for more memory than the file takes. Every failure is an Error that names the file.
class Safetensors {
 public:
  struct Tensor {
    std::string dtype;
    Shape shape;
    std::size_t offset, size;  // In bytes, from the start of the file.
  };

  static Safetensors open(const std::string& path);  // It may be compressed; "-" is stdin.
  Safetensors(std::string name, std::string bytes);

  const std::string& name() const { return name_; }
  const Metadata& metadata() const { return metadata_; }
  const std::map<std::string, Tensor, std::less<>>& tensors() const { return tensors_; }

  // Entries of the metadata that must be there.
  const std::string& text(std::string_view key) const;
  std::int64_t integer(std::string_view key, std::int64_t least, std::int64_t most) const;
  double real(std::string_view key) const;  // Finite.

  bool has(std::string_view tensor) const { return tensors_.contains(tensor); }
  // The shape of a tensor that must be there, with `rank` dimensions.
  const Shape& shape(std::string_view tensor, std::size_t rank) const;

  // A copy of a tensor that must have this type and shape.
  template <class T>
  std::vector<T> values(std::string_view tensor, const Shape& shape) const {
    const std::string_view bytes = bytes_in(tensor, dtype_of<T>(), shape);
    std::vector<T> all(bytes.size() / sizeof(T));
    if (!all.empty()) std::memcpy(all.data(), bytes.data(), bytes.size());
    return all;
  }
  // The same for weights: it converts F16, BF16 and F64, and refuses NaN and infinity.
  std::vector<float> floats(std::string_view tensor, const Shape& shape) const;
  // The stored bytes, at any alignment.
  std::string_view bytes_in(std::string_view tensor, std::string_view dtype, const Shape& shape) const;

 private:
  void parse_header(std::string_view header);
  void check_layout(std::size_t data_start);
  const Tensor& find(std::string_view tensor) const;

  std::string name_, bytes_;
  Metadata metadata_;
  std::map<std::string, Tensor, std::less<>> tensors_;
};

std::size_t element_count(const Shape& shape);
std::size_t dtype_size(std::string_view dtype);  // In bytes; 0 for a name that we do not know.

}  // namespace plypipe::inline io
