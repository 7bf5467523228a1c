#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace plypipe::inline io {

// Packs a stream. The bytes depend on the data alone, not on how it was cut into calls.
class Compressor {
 public:
  using Sink = std::function<void(std::string_view)>;

  Compressor() = default;
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  virtual ~Compressor() = default;

  virtual void write(std::string_view bytes) = 0;
  virtual void finish() = 0;
};

// For a compression of NameEndings; null for none.
std::unique_ptr<Compressor> make_compressor(std::string_view ending, Compressor::Sink sink);

}  // namespace plypipe::inline io
