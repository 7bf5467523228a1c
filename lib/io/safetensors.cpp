#include "io/safetensors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe {
namespace {

std::string shape_text(const Shape& shape) {
  std::string text;
  for (const std::size_t size : shape) text += fmt::format("{}{}", text.empty() ? "" : ", ", size);
  return '[' + text + ']';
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

}  // namespace plypipe
