#include "io/stream_kind.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace plypipe::inline io {
namespace {

std::string_view describe(StreamKind kind) {
  switch (kind) {
    case StreamKind::Empty: return "nothing";
    case StreamKind::Text: return "text";
    case StreamKind::Games: return "games";
    case StreamKind::Tensors: return "a tensor stream";
    case StreamKind::Npy: return "a numpy array";
    case StreamKind::Model: return "a model";
    case StreamKind::Binary: break;
  }
  return "binary data";
}

std::string_view advice(StreamKind found, StreamKind wanted) {
  if (wanted == StreamKind::Tensors && found == StreamKind::Npy)
    return "; run pos2tensor without --format npy";
  if (wanted == StreamKind::Tensors) return "; pipe games through pos2tensor first";
  if (found == StreamKind::Tensors || found == StreamKind::Npy) return "; leave pos2tensor out of the pipe";
  if (found == StreamKind::Model) return "; a model goes after --model";
  if (found == StreamKind::Binary && wanted == StreamKind::Games)
    return " (if it is from pgn2tokens, leave that out)";
  return "";
}

}  // namespace

StreamKind sniff_kind(Input& input) {
  const std::string_view start = input.peek_available(8).substr(0, 100);
  if (start.empty()) return StreamKind::Empty;
  if (start.starts_with(kTensorMagic)) return StreamKind::Tensors;
  if (start.starts_with("\x93NUMPY")) return StreamKind::Npy;
  // Safetensors: the header's size in 64 bits, then JSON.
  if (start.size() > 8 && start.substr(4, 5) == std::string_view("\0\0\0\0{", 5)) return StreamKind::Model;

  const std::string_view text = trim(start);
  if (text.starts_with('[') || text.starts_with('{') || text.starts_with("1.")) return StreamKind::Games;
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_space(c); };
  const bool binary = std::count_if(start.begin(), start.end(), is_control) * 16 > std::ssize(start);
  return binary ? StreamKind::Binary : StreamKind::Text;
}

void throw_wrong_kind(const Input& input, StreamKind found, StreamKind wanted) {
  throw Error(input.name(),
              fmt::format("holds {}, not {}{}", describe(found), describe(wanted), advice(found, wanted)));
}

}  // namespace plypipe::inline io
