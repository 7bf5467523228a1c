#include "io/safetensors.hpp"

#include <doctest/doctest.h>

#include "base/error.hpp"
#include "io/model_file.hpp"

namespace plypipe::inline io {
namespace {

using doctest::Contains;
constexpr ModelKind kKind{"toy", 2, "toyfit"};

std::string sample() {
  SafetensorsWriter out(model_metadata(kKind, 0xabc));
  out.set("note", "a \"quote\"");
  out.add("odd", {3}, std::vector<std::int8_t>{-1, 0, 1});
  out.add("weights", {2, 2}, std::vector<float>{1, 2, 3, -4.5F});
  out.add("none", {0, 5}, std::vector<std::uint64_t>{});
  return out.bytes();
}

Safetensors with_header(const std::string& header, const std::string& data) {
  return {"f", std::string(bytes_of(std::uint64_t{header.size()})) + header + data};
}

TEST_CASE("safetensors round-trip, each tensor aligned") {
  const Safetensors file("f", sample());
  CHECK(file.values<std::int8_t>("odd", {3}) == std::vector<std::int8_t>{-1, 0, 1});
  CHECK(file.floats("weights", {2, 2}) == std::vector<float>{1, 2, 3, -4.5F});
  CHECK(file.values<std::uint64_t>("none", {0, 5}).empty());
  CHECK(file.text("note") == "a \"quote\"");
  CHECK(file.text("data_hash") == "0000000000000abc");
  for (const auto& [name, tensor] : file.tensors()) CHECK(tensor.offset % dtype_size(tensor.dtype) == 0);
}

TEST_CASE("a safetensors file cut anywhere, or extended, is refused") {
  const std::string whole = sample();
  for (std::size_t size = 0; size < whole.size(); ++size)
    CHECK_THROWS_WITH_AS(Safetensors("f", whole.substr(0, size)), Contains("cut off"), Error);
  CHECK_THROWS_WITH_AS(Safetensors("f", whole + "x"), Contains("follow its last tensor"), Error);
}

TEST_CASE("a safetensors header that lies is refused") {
  const std::pair<std::string, const char*> cases[] = {
      {R"([])", "not a JSON object"},
      {R"({"__metadata__":{"a":1}})", "is not text"},
      {R"({"a":{"dtype":"U8","shape":[-4],"data_offsets":[0,4]}})", "lacks a valid"},
      {R"({"a":{"dtype":"Q4","shape":[4],"data_offsets":[0,4]}})", "unknown dtype"},
      {R"({"a":{"dtype":"F32","shape":[4],"data_offsets":[0,4]}})", "does not match"},
      {R"({"a":{"dtype":"F32","shape":[4611686018427387905],"data_offsets":[0,4]}})", "impossibly large"},
      {R"({"a":{"dtype":"U8","shape":[9000000000],"data_offsets":[0,9000000000]}})", "cut off"},
      {R"({"a":{"dtype":"U8","shape":[3],"data_offsets":[1,4]}})", "gap"},
      {R"({"a":{"dtype":"U8","shape":[4],"data_offsets":[0,4]},
           "b":{"dtype":"U8","shape":[4],"data_offsets":[0,4]}})",
       "overlap"}};
  for (const auto& lie : cases)
    CHECK_THROWS_WITH_AS(with_header(lie.first, "1234"), Contains(lie.second), Error);
}

TEST_CASE("half-precision weights are widened, and infinite ones refused") {
  const auto widened = [](const std::string& dtype, const std::vector<std::uint16_t>& bits) {
    SafetensorsWriter out;
    out.add_bytes("a", dtype, {bits.size()}, bytes_of_all(std::span(bits)));
    return Safetensors("f", out.bytes()).floats("a", {bits.size()});
  };
  CHECK(widened("F16", {0x3c00, 0xc100, 1, 0x7bff}) == std::vector<float>{1, -2.5F, 0x1p-24F, 65504});
  CHECK(widened("BF16", {0x3f80, 0xc020}) == std::vector<float>{1, -2.5F});
  CHECK_THROWS_WITH_AS(widened("F16", {0x7c00}), Contains("NaN or infinity"), Error);
}

TEST_CASE("a model of the wrong kind, version or shape is named as such") {
  const Safetensors file("f", sample());
  CHECK(require_kind(file, {"toy", 3, "toyfit"}) == 2);
  CHECK_THROWS_WITH_AS(require_kind(file, {"toy", 1, "toyfit"}), Contains("version 2"), Error);
  CHECK_THROWS_WITH_AS(require_kind(file, {"value", 1, "valuefit"}), Contains("valuefit makes"), Error);
  CHECK_THROWS_WITH_AS(require_kind(with_header("{}", ""), kKind), Contains("no plypipe model"), Error);
  CHECK_THROWS_WITH_AS(file.floats("weights", {4}), Contains("F32 [2, 2], not F32 [4]"), Error);
  CHECK_THROWS_WITH_AS(file.shape("bias", 1), Contains("lacks the tensor"), Error);
  CHECK_THROWS_WITH_AS(file.integer("note", 0, 9), Contains("not a whole number"), Error);
}

}  // namespace
}  // namespace plypipe::inline io
